"""Views of what happens in each layer, on both Gates and Train."""

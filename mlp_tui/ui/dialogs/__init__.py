"""What floats over a screen."""

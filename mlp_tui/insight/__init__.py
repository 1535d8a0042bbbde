"""What the app's views work out about a network, one file for each idea. Nothing here draws."""

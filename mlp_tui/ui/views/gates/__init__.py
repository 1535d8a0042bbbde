"""The views of the Gates screen."""

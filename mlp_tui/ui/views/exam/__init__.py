"""The views of the Test screen."""

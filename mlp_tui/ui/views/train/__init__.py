"""The views of the Train screen."""

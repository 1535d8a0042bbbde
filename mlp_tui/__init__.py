"""Watch a neural network learn."""

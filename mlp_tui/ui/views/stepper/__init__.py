"""One example, walked through backpropagation."""

"""Trying a network out: on its test set, on pictures of your own, and on a drawing pad."""

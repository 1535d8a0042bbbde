"""Training on images and tables."""

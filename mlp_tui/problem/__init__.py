"""What is to be learned: what goes in, what is predicted, and which rows test it."""

"""The loss surface, with the run's way over it and three optimisers racing down it."""

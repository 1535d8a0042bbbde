"""A run, and what it leaves: a model, its record, its scores, and a file in the store."""

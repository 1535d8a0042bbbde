"""From a table as people save it to the numbers that a network reads. Start at `load`."""

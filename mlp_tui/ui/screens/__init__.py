"""The three screens. Each holds its state and a list of views."""

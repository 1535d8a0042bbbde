"""The three screens, and what opens over them."""

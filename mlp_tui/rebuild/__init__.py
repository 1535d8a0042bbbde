"""Remaking the shipped assets: `python -m mlp_tui.rebuild reader` and `python -m mlp_tui.rebuild digits`."""

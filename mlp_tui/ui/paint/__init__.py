"""Turning numbers and words into lines of cells. Nothing here is a widget."""

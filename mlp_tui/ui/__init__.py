"""The app. Nothing outside this package imports textual, and numba loads only off the UI thread."""

"""A reader for each format, and the catalogue that picks one."""

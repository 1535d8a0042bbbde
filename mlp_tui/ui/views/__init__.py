"""What a screen can show between its bars, one at a time."""

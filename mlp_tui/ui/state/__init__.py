"""What the views show and change. It outlives them, and knows no widget."""

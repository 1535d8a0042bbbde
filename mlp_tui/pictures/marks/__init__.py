"""From ink to marks. A `Mark` is some ink and its place.

1. `patches` makes a mark of each connected patch.
2. `clutter` drops those that are stains, shadows or frames.
"""

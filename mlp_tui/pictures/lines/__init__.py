"""From symbols to lines of text.

1. `reading_order` sorts them into lines.
2. `punctuation` finds the points, minus signs and spaces in each.
"""

"""From a table's file, or its rows in memory, to tidy cells. Nothing here knows what they are for."""

"""Images as people get them: folders of pictures, numpy archives and pixel tables."""

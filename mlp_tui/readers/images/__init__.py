"""Images as people get them: folders of pictures, numpy archives, pixel tables and IDX files.

The first three give labelled `Images`, and `assembling` makes a dataset of them. `splitting` chooses those to
test on, with the help of `copies`.
"""

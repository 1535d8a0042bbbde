"""Images as people get them: folders of pictures, numpy archives and pixel tables.

Each reader gives labelled `Images`, and `assembling` makes a dataset of them. `splitting` chooses those to
test on, with the help of `copies`.
"""

"""From a picture of handwriting to the small, centred images that a network was taught.

1. `opening` turns any file into upright grey pages.
2. `paper/` takes away the table, the paper and what is printed on it, and leaves the ink.
3. `marks/` splits the ink into connected marks, and drops those that are no writing.
4. `digits/` joins and cuts the marks until each is one digit, asking the network where shape cannot tell.
5. `lines/` puts them in reading order, with points, minus signs and spaces.
6. `centring` scales each to look like MNIST's.

`find_digits` runs steps 2 to 5, and is the place to start reading. `find_symbols` does the same for symbols
of any shape, which have no step 4. A network's `Preparation` says how its training images looked, and
`network_input` makes a picture look so.

Beside the steps: `filters` and `chains` are small tools, `pad` is the drawing pad's canvas, `drawings` keeps
a folder for each class, and `pgm` saves a picture.
"""

"""From a picture of handwriting to symbols as a network was taught them.

For digits, in order: `opening`, `sheet`, `survey`, `levelling`, `forms`, `ruling`, `writing`, `turning`,
`grouping`, `sorting`, `cutting`, `crops`, `layout`, `punctuation` and `fitting`. `finding` runs them, and
asks the network through `judging`. For other symbols, `symbols` takes the place of the steps after `ruling`,
and `preparing` runs them. `pad` is the drawing pad's canvas, and `drawings` and `pgm` save pictures.
"""

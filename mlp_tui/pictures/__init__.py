"""From a picture of handwriting to digits as MNIST has them.

In order: `opening`, `sheet`, `survey`, `levelling`, `ruling`, `writing`, `grouping`, `cutting`, `layout`
and `fitting`. `finding` runs them. `pad` is the drawing pad's canvas, and `pgm` saves pictures.
"""

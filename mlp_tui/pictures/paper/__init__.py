"""From a grey picture to its ink alone: 0 for bare paper, and more the darker the stroke.

1. `sheet` crops to the sheet, if it lies on something darker.
2. `ink_colour` tells whether the ink is dark or light.
3. `background` takes away the paper's colour, shadows and grain.
4. `forms` rubs out boxes, and `ruling` ruled lines and grids. Both find them with `straight_lines`.
"""

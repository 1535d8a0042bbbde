"""From marks to digits. Each step asks the network, through a `Judge`, which way reads best.

1. `way_up` turns the page upright.
2. `joining` puts together the strokes of one digit.
3. `small_marks` sets dots, dashes and scraps aside.
4. `touching` cuts apart digits that touch.
5. `tight_crops` tries other readings of a picture that one digit fills.

Once all are scored, `close_calls` settles the doubtful ones by the sure ones.
"""

from dataclasses import asdict

import click

from mlp_tui.cli.options import json_option
from mlp_tui.cli.printing import print_json
from mlp_tui.paths import expanded


@click.command(short_help="Mark handed-in networks against a lesson's goal.")
@click.argument("name", metavar="LESSON")
@click.argument("files", metavar="FILE...", nargs=-1, required=True)
@json_option
def grade(name: str, files: tuple[str, ...], as_json: bool) -> None:
    """Check handed-in networks against a lesson's goal, and write CSV.

    Each is scored here, on the lesson's own data. Nothing in a file's notes is believed.
    """
    from mlp_tui.cells.csv_text import csv_text
    from mlp_tui.lessons import find_lesson
    from mlp_tui.lessons.grading import Examiner

    grades = list(map(Examiner(find_lesson(name)).grade, expanded(files)))
    if as_json:
        print_json(list(map(asdict, grades)))
        return
    rows: list[tuple[object, ...]] = [("file", "passed", "why", "score", "parameters")]
    for each in grades:
        score = None if each.score is None else f"{each.score:.6g}"
        rows.append((each.file, str(each.passed).lower(), each.why, score, each.parameters))
    click.echo(csv_text(rows).encode(), nl=False)  # UTF-8, whatever the code page.

import click

from mlp_tui.cli.options import display_options
from mlp_tui.cli.printing import say, warn
from mlp_tui.cli.watch import open_app
from mlp_tui.paths import ASSETS


@click.command()
@click.argument("name", metavar="[NAME|FILE]", required=False)
@display_options
@click.pass_context
def lesson(context: click.Context, name: str | None) -> None:
    """List the lessons, or open one."""
    from mlp_tui.lessons import find_lesson, is_done, list_lessons

    if name:
        open_app(context, lesson=find_lesson(name))
    lessons, faults = list_lessons()
    for each in lessons:
        note = "done" if is_done(each) else "has a goal" if each.goal else ""
        say(f"{each.name:<16}  {each.title:<44}  {note}".rstrip())
    warn(faults)
    say()
    say(
        f"Open one with `mlp-tui lesson NAME`. To write your own, copy one from {ASSETS / 'lessons'}",
        dim=True,
    )

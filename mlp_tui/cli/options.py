"""The command's side of the options table, and the few options that are not about a run."""

from collections.abc import Callable
from typing import Any

import click

from mlp_tui import paths
from mlp_tui.options import OPTIONS, Group, Option
from mlp_tui.options.kinds import Choice, Choices, Switch

Decorator = Callable[[Any], Any]


_HEADINGS = {
    Group.NETWORK: "The network",
    Group.LEARNING: "How it learns",
    Group.READING: "Reading the data",
    Group.SPLITTING: "A table's test rows",
}


class RunCommand(click.Command):
    """A command with the options of a run. They are many, so its help sorts them under headings."""

    def format_options(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        sections: dict[str, list[tuple[str, str]]] = {"Options": []}
        for parameter in self.get_params(ctx):
            if isinstance(parameter, click.Option) and (row := parameter.get_help_record(ctx)):
                option = OPTIONS.get(parameter.name or "")
                heading = _HEADINGS.get(option.group, "Options") if option else "Options"
                sections.setdefault(heading, []).append(row)
        for heading, rows in sections.items():
            with formatter.section(heading):
                formatter.write_dl(rows)


class _Checked(click.ParamType[Any]):
    """Refuses a value as the table does, but as bad usage. `Options` parses it again, for good."""

    def __init__(self, option: Option) -> None:
        self.name, self._kind = option.name, option.kind

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> Any:
        try:
            self._kind.parse(value)
        except ValueError:
            self.fail(f"{value!r} is not {self._kind.wanted}.", param, ctx)
        return value


def _from_table(option: Option) -> Decorator:
    kind, about = option.kind, option.help
    if isinstance(kind, Switch):
        flags = f"{option.flag}/--no-{option.flag[2:]}" if kind.opposite else option.flag
        return click.option(flags, is_flag=True, default=None, help=about)
    if isinstance(kind, Choice | Choices):
        about = f"{about.removesuffix('.')}: {', '.join(kind.names)}."
    return click.option(
        option.flag, type=_Checked(option), metavar=kind.metavar, multiple=kind.repeated, help=about
    )


def _all_of(*options: Decorator) -> Decorator:
    def decorate(command: Any) -> Any:
        for option in reversed(options):
            command = option(command)
        return command

    return decorate


def table_options(*groups: Group, named: tuple[str, ...] = ()) -> Decorator:
    """The table's options in those groups, and those of these names."""
    chosen = (option for option in OPTIONS.values() if option.group in groups or option.name in named)
    return _all_of(*map(_from_table, chosen))


def _need_data(context: click.Context, argument: click.Parameter, data: str | None) -> str:
    if data is None and not context.params.get("from") and not context.resilient_parsing:
        example = f"{context.command_path} spiral"
        context.fail(f"Give the DATA to learn from: a file, or a name as in `{example}`.")
    return data or ""


json_option = click.option(
    "--json", "as_json", is_flag=True, help="Print one JSON document and nothing else."
)
output_option = click.option(
    "-o", "--output", type=paths.typed, metavar="FILE", help="Where to save the network."
)
run_options = _all_of(click.argument("data", required=False, callback=_need_data), table_options(*Group))


def _remember(context: click.Context, option: click.Parameter, value: Any) -> None:
    """Display options may stand before or after the command's name."""
    if value:
        context.meta.setdefault("display", {})[option.name] = value


def _display(*names: str, **details: Any) -> Decorator:
    return click.option(*names, expose_value=False, callback=_remember, **details)


display_options = _all_of(
    _display("--theme", type=click.Choice(["dark", "light"]), help="Colours for this launch."),
    _display("--ascii", "ascii_only", is_flag=True, help="Draw with ASCII only, for poor fonts."),
    _display("--fps", type=click.IntRange(1, 60), metavar="N", help="Frames a second; fewer for slow links."),
)

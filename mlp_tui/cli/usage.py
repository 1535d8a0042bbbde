"""What to say when a command line cannot be understood."""

import os
from collections.abc import Sequence

import click

from mlp_tui.options.asked import OTHER_NAMES
from mlp_tui.readers.names import CURVES, SHAPES, SHIPPED_GATES
from mlp_tui.text import did_you_mean


def no_such_command(word: str, commands: Sequence[str]) -> str:
    hint = did_you_mean(word.lower(), commands)
    if os.path.lexists(word) or word.lower() in ("mnist", "penguins", *SHIPPED_GATES, *SHAPES, *CURVES):
        hint = "To learn from it, write watch, train or compare before it."
    return f"There is no command {word!r}. " + (hint or f"The commands are {', '.join(commands)}.")


def advice_for(error: click.ClickException) -> str:
    """click's own message, unless there is more to say."""
    message = error.format_message()
    if not isinstance(error, click.UsageError) or error.ctx is None:
        return message
    context = error.ctx
    if isinstance(error, click.NoSuchOption):
        flag = error.option_name
        return f"`{context.command_path}` has no option {flag}. {_hint(flag, context)}"
    if isinstance(error, click.MissingParameter):
        return f"{message} {' '.join(context.get_usage().split())}"
    if isinstance(context.command, click.Group) and message.startswith("No such command"):
        return (
            f"{message} `{context.command_path}` takes {', '.join(context.command.list_commands(context))}."
        )
    if message.startswith("Got unexpected extra"):
        return f"{message}. Put commas in a list, as in 64,32, and quotes around a name with spaces."
    return message


def _hint(flag: str, context: click.Context) -> str:
    flags = [each for option in context.command.get_params(context) for each in option.opts]
    if meant := OTHER_NAMES.get(flag.lstrip("-").replace("-", "_")):
        flag = f"--{meant.replace('_', '-')}"
    # Without the dashes, which would make any two options look alike.
    if hint := did_you_mean(flag.lstrip("-"), (each[2:] for each in flags if each.startswith("--")), "--"):
        return hint
    if context.parent is None:
        return "A command's options go after its name."
    return f"`{context.command_path} --help` lists its options."

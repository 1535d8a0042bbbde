"""The `mlp-tui` command. Each subcommand imports what it needs only when it runs."""

import io
import os
import sys
from importlib import import_module
from typing import NoReturn

import click

from mlp_tui.cli.options import display_options
from mlp_tui.cli.watch import open_app
from mlp_tui.errors import MlpError
from mlp_tui.text import printable

COMMANDS = ("watch", "train", "evaluate", "recognize", "predict", "export", "datasets", "lesson")


class _Commands(click.Group):
    """Each command lives in the module of its name."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        return getattr(import_module(f"{__name__}.{cmd_name}"), cmd_name) if cmd_name in COMMANDS else None


@click.group(
    cls=_Commands,
    invoke_without_command=True,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
)
@click.version_option(package_name="mlp-tui")
@display_options
@click.pass_context
def command(context: click.Context) -> None:
    """Watch a neural network learn. With no command, opens the app with XOR already learning."""
    if context.invoked_subcommand is None:
        open_app(context)


def main() -> NoReturn:
    # The kernels use no BLAS, and its idle threads would spin on the cores that they need.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")
    try:
        status = command.main(prog_name="mlp-tui", standalone_mode=False)
    except click.exceptions.NoArgsIsHelpError as error:
        error.show()
        status = error.exit_code
    except click.ClickException as error:
        status = _fail(error.format_message(), error.exit_code)
    except MlpError as error:
        status = _fail(str(error), 1)
    except MemoryError:
        status = _fail("There is not enough memory. Try a smaller network or batch, or --limit.", 1)
    except OSError as error:  # Such as standard output on a full disk.
        status = _fail(str(error), 1)
    except (click.Abort, KeyboardInterrupt):
        status = 130
    sys.exit(status if isinstance(status, int) else 0)


def _fail(message: str, status: int) -> int:
    click.echo(f"{click.style('Error:', fg='red', bold=True)} {printable(message)}", err=True)
    return status

"""The `mlp-tui` command. Each subcommand imports what it needs only when it runs."""

import codecs
import errno
import gc
import io
import os
import sys
from contextlib import suppress
from importlib import import_module
from typing import NoReturn

import click

from mlp_tui.cli.options import display_options
from mlp_tui.cli.printing import print_error
from mlp_tui.cli.usage import advice_for, no_such_command
from mlp_tui.cli.watch import open_app
from mlp_tui.errors import DataNotFound, MlpError
from mlp_tui.text import in_ascii
from mlp_tui.windows import check_runtime

COMMANDS = (
    "watch",
    "train",
    "compare",
    "runs",
    "report",
    "evaluate",
    "recognize",
    "predict",
    "export",
    "datasets",
    "lesson",
    "grade",
)

_EXAMPLES = """\b
Examples:
  mlp-tui watch spiral
  mlp-tui train people.csv --target survived
  mlp-tui predict people-1 others.csv
  mlp-tui compare spiral --vary rate=0.003,0.03 --seeds 5

Each command has its own --help.
"""


class _Commands(click.Group):
    """Each command lives in the module of its name."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        return getattr(import_module(f"{__name__}.{cmd_name}"), cmd_name) if cmd_name in COMMANDS else None

    def resolve_command(
        self, ctx: click.Context, args: list[str]
    ) -> tuple[str | None, click.Command | None, list[str]]:
        if args[0] not in COMMANDS and not ctx.resilient_parsing:
            ctx.fail(no_such_command(args[0], COMMANDS))
        return super().resolve_command(ctx, args)


@click.group(
    cls=_Commands,
    invoke_without_command=True,
    epilog=_EXAMPLES,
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
    codecs.register_error("plain", _plain_signs)
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="plain")
    status = run(sys.argv[1:])
    for stream in filter(None, (sys.stdout, sys.stderr)):
        try:
            stream.flush()
        except OSError:  # Left open, it would be tried once more on the way out, with a complaint.
            with suppress(OSError):
                stream.close()
    gc.freeze()  # A last search of all the libraries for garbage would be a fifth of a short command's time.
    sys.exit(status)


def run(arguments: list[str]) -> int:
    """Carry out a command line, and give its exit status."""
    if arguments[:1] == ["help"]:
        arguments = [*arguments[1:], "--help"]
    try:
        check_runtime()
        status = command.main(arguments, prog_name="mlp-tui", standalone_mode=False)
    except click.ClickException as error:
        status = _fail(advice_for(error), error.exit_code)
    except DataNotFound as error:
        status = _fail(f"{error} Give the DATA to use.", 1)
    except MlpError as error:
        status = _fail(str(error), 1)
    except MemoryError:
        status = _fail("There is not enough memory. Try a smaller network or batch, or --limit.", 1)
    except OSError as error:  # Such as standard output on a full disk.
        status = 1 if _is_closed_pipe(error) else _fail(str(error), 1)
    except (click.Abort, KeyboardInterrupt):
        status = 130
    return status if isinstance(status, int) else 0


def _plain_signs(error: UnicodeError) -> tuple[str, int]:
    """What to write for the characters that a stream's encoding lacks, and where to go on."""
    assert isinstance(error, UnicodeEncodeError)
    return "".join(map(in_ascii, error.object[error.start : error.end])), error.end


def _is_closed_pipe(error: OSError) -> bool:
    """Windows calls it an invalid argument. click keeps quiet about the usual name, a broken pipe."""
    return sys.platform == "win32" and error.errno == errno.EINVAL and error.filename is None


def _fail(message: str, status: int) -> int:
    with suppress(OSError):
        print_error(message)
    return status

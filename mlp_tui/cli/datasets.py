import click

from mlp_tui import paths
from mlp_tui.cli.printing import ProgressBar, say, warn
from mlp_tui.errors import MlpError


@click.group(invoke_without_command=True)
@click.pass_context
def datasets(context: click.Context) -> None:
    """Show and fetch the named datasets."""
    if context.invoked_subcommand is None:
        context.invoke(list_datasets)


@datasets.command("list")
def list_datasets() -> None:
    """Show each dataset, and whether it is on this computer."""
    from mlp_tui.readers.named import NAMED
    from mlp_tui.readers.named.subsets import SIZES

    rows = [("mnist", "shipped", "70,000 handwritten digits")]
    for name, source in NAMED.items():
        state = "present" if source.is_present() else f"get {source.megabytes:g} MB"
        if source.unverified():
            state = "bad checksum"
        rows.append((name, "shipped" if source.shipped else state, source.about))
    for name, state, about in rows:
        say(f"{name:<15}{state:<13}{about}")
    say()
    say(f"--balanced works with {', '.join(SIZES)}.", dim=True)
    say(f"`mlp-tui datasets download NAME` keeps its files in {paths.datasets() / 'NAME'}", dim=True)


@datasets.command()
@click.argument("names", metavar="NAME...", nargs=-1, required=True)
def download(names: tuple[str, ...]) -> None:
    """Fetch datasets by name, or all of them with "all"."""
    from mlp_tui import datasets as library
    from mlp_tui.readers.named import NAMED, find_source

    wanted = list(NAMED) if "all" in map(str.lower, names) else names
    sources = [find_source(name) for name in wanted if name.lower() != "mnist"]
    absent = [source for source in sources if not source.is_present() or source.unverified()]
    bar, failures = ProgressBar(), []

    def show(file: str, done: int, size: int | None) -> None:
        bar.show(done / size if size else 0, f"{file}, {done / 1e6:.1f} MB")

    for source in absent:
        try:
            library.download(source.name, show)
        except MlpError as error:  # The other datasets may still be within reach.
            failures.append(str(error))
            continue
        finally:
            bar.clear()
        say(f"{source.name} is in {source.folder}. Credit: {source.credit}.")
    if failures:
        warn(failures[:-1])
        raise MlpError(failures[-1])
    if not absent:
        say("Already on this computer.")

"""Race mlp-tui against other libraries, and time its commands. docs/benchmarks.md has the method."""

import json
import os
import platform
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import click

from benchmarks import report, waits, whole_runs
from benchmarks.jobs import SECTIONS
from benchmarks.processes import ROOT, compile_sources
from benchmarks.suite import suite_table
from benchmarks.tables import install

ONE_THREAD = {f"{library}_NUM_THREADS": "1" for library in ("NUMBA", "OMP", "OPENBLAS", "MKL")}
ONE_THREAD["MANTISSA_THREADS"] = "1"
ONLY_AVX2 = {
    "NUMBA_CPU_NAME": "haswell",
    "NUMBA_CPU_FEATURES": "",
    "OPENBLAS_CORETYPE": "Haswell",
    "NPY_DISABLE_CPU_FEATURES": "X86_V4 AVX512_ICL AVX512_SPR",
    "ATEN_CPU_CAPABILITY": "avx2",
    "MKL_ENABLE_INSTRUCTIONS": "AVX2",
    "ONEDNN_MAX_CPU_ISA": "AVX2",
}
TABLES = {"xor": whole_runs.xor, "cores": whole_runs.cores, **waits.TABLES}


def races(sections: list[str], threads: str, repeats: int) -> Iterator[dict[str, Any]]:
    if usual := [key for key in sections if not SECTIONS[key].avx2]:
        yield from _race(usual, threads, repeats, {})
    held = [key for key in sections if SECTIONS[key].avx2]
    if held and platform.machine().lower() in ("x86_64", "amd64"):
        yield from _race(held, threads, repeats, ONLY_AVX2)


def _race(sections: list[str], threads: str, repeats: int, cpu: dict[str, str]) -> Iterator[dict[str, Any]]:
    command = [sys.executable, "-m", "benchmarks.race", str(repeats), *sections]
    # A kernel forced on OpenBLAS would slow the rivals.
    environment = {name: value for name, value in os.environ.items() if not name.startswith("OPENBLAS_")}
    environment |= cpu | (ONE_THREAD if threads == "one" else {})
    with subprocess.Popen(
        command, env=environment, cwd=ROOT, stdout=subprocess.PIPE, encoding="utf-8"
    ) as race:
        if threads == "one" and hasattr(os, "sched_setaffinity"):  # JAX has no other limit.
            os.sched_setaffinity(race.pid, {max(os.sched_getaffinity(0))})
        for line in map(json.loads, race.stdout or ()):
            click.echo(f"{line['section']}, {line['job']}, {threads}: {report.ratio(line):.2f}x", err=True)
            yield line
    if race.returncode:
        raise click.ClickException("The race failed. It needs the libraries in benchmarks/requirements.txt.")


@click.command(help=__doc__)
@click.argument("sections", nargs=-1, type=click.Choice([*SECTIONS, *TABLES, "suite"]))
@click.option(
    "--tables",
    type=click.Path(exists=True, file_okay=False, path_type=Path),
    help="A folder with a folder of files for each dataset, in place of the downloaded ones.",
)
@click.option(
    "--suite",
    type=click.Path(exists=True, file_okay=False, path_type=Path),
    help="A folder of split tables, on which to race gradient boosting. suite.py has its layout.",
)
@click.option("--threads", type=click.Choice(list(report.THREADS)), help="Only one of the two limits.")
@click.option("--repeats", default=5, show_default=True, type=click.IntRange(1))
@click.option("--write", is_flag=True, help="Put the results in docs/benchmarks.md.")
def main(
    sections: tuple[str, ...],
    tables: Path | None,
    suite: Path | None,
    threads: str | None,
    repeats: int,
    write: bool,
) -> None:
    def publish(name: str, text: str) -> None:
        click.echo(f"\n{name}\n\n{text}")
        if write:
            report.place_in_docs(name, text)

    compile_sources()
    chosen = sections or (*SECTIONS, *TABLES, "suite")
    with tempfile.TemporaryDirectory() as scratch:
        if tables:
            os.environ["MLP_TUI_HOME"] = scratch
            install(tables)
        if raced := [key for key in SECTIONS if key in chosen]:
            results = {
                each: list(races(raced, each, repeats)) for each in report.THREADS if threads in (None, each)
            }
            for key in raced:
                publish(key, report.section_table(key, results))
            if len(raced) == len(SECTIONS):
                publish("summary", report.summary(results))
                if write:
                    report.CHART.write_text(report.chart(results), "utf-8")
        for key, table in TABLES.items():
            if key in chosen:
                publish(key, report.markdown(table(Path(scratch))))
        if suite and "suite" in chosen:
            publish("suite", report.markdown(suite_table(suite)))


main()

"""Results as Markdown tables and a chart, and their places in the docs."""

import math
import re
from collections.abc import Iterable, Sequence
from typing import Any

from benchmarks.jobs import SECTIONS
from benchmarks.peers import OURS
from benchmarks.processes import ROOT

Results = dict[str, list[dict[str, Any]]]  # For each of THREADS, the lines that `race` printed.
THREADS = {"one": "one thread", "default": "default threads"}
PAGE, CHART = ROOT / "docs" / "benchmarks.md", ROOT / "docs" / "benchmarks.svg"
COLOURS = {"one": "#2f81f7", "default": "#e8912d"}


def markdown(rows: Iterable[Sequence[str]]) -> str:
    heading, *body = rows
    return "\n".join(f"| {' | '.join(row)} |" for row in (heading, ["---"] * len(heading), *body))


def ratio(line: dict[str, Any]) -> float:
    """How many times faster we are than the fastest rival."""
    seconds = line["seconds"]
    return float(
        min(seconds.get(name, math.inf) for name in SECTIONS[line["section"]].rivals) / seconds[OURS]
    )


def duration(seconds: float) -> str:
    scale, unit = (1, "s") if seconds >= 1 else (1e3, "ms") if seconds >= 1e-3 else (1e6, "µs")
    return f"{seconds * scale:#.3g}".rstrip(".") + f"\N{NO-BREAK SPACE}{unit}"


def section_table(key: str, results: Results) -> str:
    section = SECTIONS[key]
    names = OURS, *section.rivals, *section.onlookers
    rows = [("Job", "Network", "Examples", "Threads", *names, "Ratio")]
    for job in section.jobs:
        for threads, lines in results.items():
            for line in lines:
                if (line["section"], line["job"]) == (key, job.name):
                    cells = (_cell(line, name) for name in names)
                    verdict = f"**{ratio(line):.1f}x**" + (
                        " (missed)" if ratio(line) < section.target else ""
                    )
                    rows.append((job.name, line["shape"], f"{line['examples']:,}", threads, *cells, verdict))
    return markdown(rows)


def _cell(line: dict[str, Any], name: str) -> str:
    return (
        f"{duration(line['seconds'][name])} ({line['accuracy'][name]:.3f})"
        if name in line["seconds"]
        else "–"
    )


def summary(results: Results) -> str:
    rows = [("Work", "Against", "Target", *(THREADS[threads].capitalize() for threads in results))]
    for key, section in SECTIONS.items():
        ratios = [[ratio(line) for line in lines if line["section"] == key] for lines in results.values()]
        if all(ratios):
            spans = (
                " to ".join(dict.fromkeys([f"{min(each):.1f}x", f"{max(each):.1f}x"])) for each in ratios
            )
            against = ", ".join(dict.fromkeys(name.split()[0] for name in section.rivals))
            rows.append((section.title, against, f"{section.target:g}x", *spans))
    return markdown(rows)


def chart(results: Results) -> str:
    """A row for each job, with a dot for each thread limit on a logarithmic scale."""
    ticks, left, doubling, line_height = (0.5, 1, 2, 4, 8, 16, 32, 64), 330, 62, 17

    def x(times: float) -> str:
        return f"{left + doubling * math.log2(times):.0f}"

    marks, y = [], 62
    for key, section in SECTIONS.items():
        y += line_height + 8
        marks.append(f'<text x="16" y="{y}" font-weight="bold">{section.title}</text>')
        for job in section.jobs:
            middle = y + line_height - 4
            dots = [
                f'<circle cx="{x(ratio(line))}" cy="{middle}" r="4.5" fill="{COLOURS[threads]}"/>'
                for threads, lines in results.items()
                for line in lines
                if (line["section"], line["job"]) == (key, job.name)
            ]
            if dots:
                y += line_height
                marks += [
                    f'<text x="30" y="{y}">{job.name}</text>',
                    f'<path d="M{x(ticks[0])} {y - 4}H{x(ticks[-1])}" stroke="#eee"/>',
                    f'<path d="M{x(section.target)} {y - 12}v{line_height}" stroke="#222" stroke-width="2"/>',
                    *dots,
                ]
    grid = [
        f'<path d="M{x(tick)} 72V{y + 6}" stroke="#ccc"/>'
        f'<text x="{x(tick)}" y="66" text-anchor="middle">{tick:g}x</text>'
        for tick in ticks
    ]
    legend = "".join(f'<tspan fill="{COLOURS[key]}">● {THREADS[key]}</tspan> · ' for key in results)
    return "\n".join(
        [
            f'<svg xmlns="http://www.w3.org/2000/svg" width="730" height="{y + 20}" '
            'font-family="sans-serif" font-size="12" fill="#222">',
            '<rect width="100%" height="100%" fill="#fff"/>',
            '<text x="16" y="24" font-size="15" font-weight="bold">Our speed over the best rival</text>',
            f'<text x="16" y="44">{legend}| target</text>',
            *grid,
            *marks,
            "</svg>\n",
        ]
    )


def place_in_docs(name: str, text: str) -> None:
    """Replace what stands between <!-- name --> and <!-- end -->."""
    block = re.compile(f"(?<=<!-- {name} -->\n).*?(?=<!-- end -->)", re.DOTALL)
    PAGE.write_text(block.sub(lambda _: f"\n{text}\n\n", PAGE.read_text("utf-8"), count=1), "utf-8")

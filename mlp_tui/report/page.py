"""The report's page. It holds its own style and figures, so that it can be sent as one file."""

import base64
import html
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import NamedTuple

from mlp_tui.options import OPTIONS
from mlp_tui.report.illustration import Illustration
from mlp_tui.report.subjects import Subject
from mlp_tui.text import amount, counted, printable, shortened

_POLICY = "default-src 'none'; img-src data:; style-src 'unsafe-inline'"  # No script, and no network.
_MOST_NAMED, _MOST_NOTES = 4, 4
_OVERVIEW = ("Run", "Data", "Layers", "Differs from its recipe in", "Test score", "95% interval", "Baseline")
_ALWAYS_SHOWN = ("activation", "loss", "optimizer", "rate", "schedule", "batch_size", "seed")
_SHOWN_IF_USED = ("momentum", "l2", "dropout", "validation", "patience", "augment")


def page(
    subjects: Sequence[Subject], shared: Sequence[Illustration], own: Sequence[Sequence[Illustration]]
) -> str:
    """`shared` are the figures that compare the runs, and `own` are each run's."""
    if len(subjects) == 1:
        (subject,) = subjects
        title, lead = subject.name, _description(subject)
        body = [_run(subject, [*shared, *own[0]])]
    else:
        names = list(dict.fromkeys(subject.data or "unknown data" for subject in subjects))
        on = ", ".join(names) if len(names) <= _MOST_NAMED else counted(len(names), "dataset")
        title, lead = f"{len(subjects)} runs on {on}", "Side by side, and then one by one."
        body = [_overview(subjects), _figures(shared)]
        for number, (subject, figures) in enumerate(zip(subjects, own, strict=True), 1):
            heading = f'<h2 id="run-{number}">{_text(subject.name)}</h2>'
            body += [heading, _tag("p", _description(subject)), _run(subject, figures)]
    style = Path(__file__).with_suffix(".css").read_text("utf-8")
    lines = [
        '<!DOCTYPE html>\n<html lang="en">\n<head>\n<meta charset="utf-8">',
        '<meta name="viewport" content="width=device-width, initial-scale=1">',
        f'<meta http-equiv="Content-Security-Policy" content="{_POLICY}">',
        f"{_tag('title', title)}\n<style>\n{style}</style>\n</head>\n<body>",
        f"<header>{_tag('h1', title)}{_tag('p', lead)}</header>",
        *body,
        '<footer>Made with mlp-tui. The curves are also in <a href="history.csv">history.csv</a>.',
        "An interval says how far a score could move with other test examples, not with another seed.",
        "</footer>\n</body>\n</html>\n",
    ]
    return "\n".join(lines)


def _text(text: object) -> str:
    return html.escape(printable(text))


def _tag(name: str, text: object) -> str:
    return f"<{name}>{_text(text)}</{name}>"


def _description(subject: Subject) -> str:
    model = subject.model
    weights = counted(len(model.networks) * model.network.parameter_count, "parameter")
    what = "An ensemble" if len(model.networks) > 1 else "A network"
    learned = f", trained on {subject.data}" if subject.data else ""
    target = shortened(f"{model.target.describe()}.", 120)
    return f"{what} of {model.shape} with {weights}{learned}. From {model.inputs.describe()}; {target}"


class _Headline(NamedTuple):
    """A run's main score in words. Any but the measure may be empty."""

    measure: str
    score: str
    interval: str
    baseline: str


def _headline(subject: Subject) -> _Headline:
    scores, measure = subject.scores, "accuracy" if subject.model.classes else "RMSE"

    def spelt(value: float | None) -> str:
        if value is None:
            return ""
        return f"{value:.1%}" if subject.model.classes else amount(value)

    score, baseline = (spelt(scores.get(f"{whose}_{measure.lower()}")) for whose in ("test", "baseline"))
    return _Headline(measure, score, " to ".join(map(spelt, scores.get("test_interval") or ())), baseline)


def _overview(subjects: Sequence[Subject]) -> str:
    rows = ["".join(_tag("th", heading) for heading in _OVERVIEW)]
    for number, subject in enumerate(subjects, 1):
        measure, score, interval, baseline = _headline(subject)
        if score:
            score = f"{score} {measure}{_caveat(subject)}"
        cells = (subject.data, subject.model.shape, subject.model.record.changed, score, interval, baseline)
        link = f'<td><a href="#run-{number}">{_text(subject.name)}</a></td>'
        rows.append(link + "".join(_tag("td", cell or "–") for cell in cells))
    return '<div class="sheet"><table>' + "\n".join(f"<tr>{row}</tr>" for row in rows) + "</table></div>"


def _caveat(subject: Subject) -> str:
    if subject.evaluation is None:
        return " (as noted)"
    return "" if subject.holds_out else " (its own rows)"


def _run(subject: Subject, figures: Sequence[Illustration]) -> str:
    notes = list(subject.evaluation.warnings) if subject.evaluation else []
    if len(notes) > _MOST_NOTES:
        notes[_MOST_NOTES - 1 :] = [f"mlp-tui evaluate lists {len(notes) - _MOST_NOTES + 1} more notes."]
    cards = (
        f'<div class="score">{_tag("small", name)}{_tag("b", value)}{_tag("small", detail)}</div>'
        for name, value, detail in _scores(subject)
    )
    facts = (f"<div>{_tag('dt', name)}{_tag('dd', value)}</div>" for name, value in _facts(subject))
    command = subject.model.record.command
    parts = [
        *(f'<p class="missing">{_text(note)}</p>' for note in subject.missing),
        f'<div class="scores">{"".join(cards)}</div>',
        f"<dl>{''.join(facts)}</dl>",
        _tag("pre", command) if command else "",
        *(f'<p class="remark">{_text(note)}</p>' for note in notes),
        _figures(figures),
    ]
    return "\n".join(parts)


def _scores(subject: Subject) -> Iterable[tuple[str, str, str]]:
    scores, (measure, score, interval, baseline) = subject.scores, _headline(subject)
    if score:
        name = f"Test {measure}" if subject.holds_out else f"On its own rows: {measure}"
        yield name, score, interval and f"95% interval {interval}"
    if baseline:
        yield "Baseline", baseline, f"always the {'commonest class' if subject.model.classes else 'mean'}"
    others = (
        ("test_balanced_accuracy", "Balanced accuracy", "{:.1%}".format, "the mean of the classes' recalls"),
        ("test_auc", "AUC", "{:.3f}".format, "0.5 is chance"),
        ("test_mae", "MAE", amount, "the mean absolute error"),
        ("test_r2", "R²", "{:.3f}".format, "the share of the variance explained"),
        ("ams", "AMS", "{:.2f}".format, "the approximate median significance"),
    )
    for key, name, spell, detail in others:
        if scores.get(key) is not None:
            yield name, spell(scores[key]), detail


def _facts(subject: Subject) -> Iterable[tuple[str, object]]:
    record = subject.model.record
    if record.status:
        epochs = record.curves["epoch"][-1] if record.curves else None
        yield "Status", record.status + (f" after {counted(int(epochs), 'epoch')}" if epochs else "")
    if tested := subject.scores.get("test_examples"):
        yield "Test examples", f"{tested:,}"
    if record.split:
        yield "Tested on", record.split.why
    for name in (*_ALWAYS_SHOWN, *_SHOWN_IF_USED):
        value = record.settings.get(name)
        if value or (value is not None and name in _ALWAYS_SHOWN):
            yield OPTIONS[name].label, "yes" if value is True else value


def _figures(figures: Sequence[Illustration]) -> str:
    return '<div class="figures">\n' + "\n".join(map(_figure, figures)) + "\n</div>"


def _figure(figure: Illustration) -> str:
    source = f"data:image/svg+xml;base64,{base64.b64encode(figure.svg).decode()}"
    file = f"{figure.name}.svg"
    opening = '<figure class="wide">' if figure.wide else "<figure>"
    return (
        f'{opening}<img alt="{_text(figure.caption)}" src="{source}">'
        f'<figcaption>{_text(figure.caption)} <a href="{file}">{file}</a></figcaption></figure>'
    )

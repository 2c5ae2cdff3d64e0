"""The report as a review: the verdict, a row for each file, the changes, the findings, and the raw diff."""

from collections import Counter
from collections.abc import Callable, Iterator

from cardlint.model.diagnostics import IMPACTS, Diagnostic, Evidence, Report, Run
from cardlint.model.findings import LAYERS, LEVELS
from cardlint.model.wording import counted
from cardlint.reports.escape import cell, code, fenced, prose
from cardlint.reports.summary import sentence, tally, worst_first

Link = Callable[[str, int | None], str]

_MARKS = {"error": "❌", "warning": "⚠️", "note": "💬"}
_FIELDS = {"url": "URL", "protocolBinding": "Binding", "protocolVersion": "A2A-Version", "tenant": "Tenant"}
_MOST_ROWS = 100


def render(run: Run, link: Link | None = None, limit: int | None = None) -> Iterator[str]:
    """`limit` is in bytes. Parts come in order of importance, so it is the least important that are cut."""
    size = 0
    for part in _parts(run, link):
        size += len(part.encode())
        if limit and size > limit - 200:
            yield "\n\n**The report is cut here to fit GitHub's limit.** The log and the JSON report have all of it.\n"
            return
        yield part


def _parts(run: Run, link: Link | None) -> Iterator[str]:
    def place(report: Report, line: int | None) -> str:
        label = code(f"{report.target}:{line}" if line and not report.deleted else report.target)
        return f"[{label}]({link(report.target, line)})" if link and not report.deleted else label

    ranked = worst_first(run)
    breaks = sum(bool(item.change) and item.level == "error" for _, item in ranked)
    verdict = (
        "✅ cardlint passed"
        if run.ok
        else "❌ cardlint failed" + f": {counted(breaks, 'breaking change')}" * bool(breaks)
    )
    yield f"## {verdict}\n\n{prose(tally(run))}\n"
    if run.reports:
        yield f"\n| File | {' | '.join(name.title() for name in LAYERS)} |\n|---|{':-:|' * len(LAYERS)}\n"
    reports = sorted(
        run.reports, key=lambda report: min((LEVELS.index(item.level) for item in report.diagnostics), default=3)
    )
    for report in reports[:_MOST_ROWS]:
        was = f" (was {code(report.previous)})" if report.previous else " (deleted)" * report.deleted
        yield f"| {cell(place(report, None) + was)} | {' | '.join(_status(report, name) for name in LAYERS)} |\n"
    if len(reports) > _MOST_ROWS:
        yield f"\nThe table leaves out {counted(len(reports) - _MOST_ROWS, 'more file')}.\n"
    sections: dict[str, list[tuple[Report, Diagnostic]]] = {name: [] for name in (IMPACTS[0], "", *IMPACTS[1:])}
    for report, item in ranked:
        sections[item.change.impact if item.change else ""].append((report, item))
    for name, entries in sections.items():
        if entries:
            yield f"\n### {name.title()} changes\n\n" if name else "\n### Findings\n\n"
        for report, item in entries:
            text = prose(item.message if not item.change else sentence(item))
            fixable = " Fixable with `--fix`." * (not item.change and item.is_fixable)
            entry = f"- {_MARKS[item.level]} {place(report, item.place.line)} **{item.code}**: {text}{fixable}\n"
            accept = (
                fenced(item.change.accept_entry, "toml").splitlines()
                if item.change and item.change.accept_entry
                else ()
            )
            yield entry + "".join(f"  {line}\n" for line in accept)
    for report in run.reports:
        if report.exchanges:
            yield _folded(f"Interface selection in {_html(report.target)}", "".join(_evidence(report, place)))
    for report in run.reports:
        for title, patch in (("Raw diff of", report.patch), ("Fixes for", report.fix_patch)):
            if patch:
                yield _folded(f"{title} {_html(report.target)}", fenced(patch, "diff") + "\n")


def _html(name: str) -> str:
    """A file's name where Markdown is not read."""
    return (
        "<code>"
        + "".join(c if c.isalnum() or c in "./-_ " else f"&#{ord(c)};" for c in code(name).strip("` "))
        + "</code>"
    )


def _folded(summary: str, body: str) -> str:
    return f"\n<details><summary>{summary}</summary>\n\n{body}\n</details>\n"


def _status(report: Report, name: str) -> str:
    counts = Counter(item.level for item in report.diagnostics if item.layer == name)
    if counts:
        return " ".join(f"{_MARKS[level]}&nbsp;{counts[level]}" for level in LEVELS if counts[level])
    is_traffic = report.document == "traffic"
    has_run = {
        "parse": not report.deleted,
        "capability": is_traffic and report.card is not None,
        "traffic": is_traffic and report.is_judged,
        "diff": report.compared,
    }
    return "✅" if has_run.get(name, report.is_judged) else "·"


def _evidence(report: Report, place: Callable[[Report, int | None], str]) -> Iterator[str]:
    """Calls that chose and used the same values share their rows."""
    groups: dict[str, list[Evidence]] = {}
    for row in report.exchanges:
        groups.setdefault(repr((row.selected, row.observed, row.hold)), []).append(row)
    first = report.exchanges[0]
    yield f"Against {code(first.card)}, checked at {first.checked_at}.\n\n"
    yield "| Call | | Selected | Observed |\n|---|---|---|---|\n"
    for row, *others in list(groups.values())[:_MOST_ROWS]:
        call = f"{place(report, row.line)} {row.operation}" + f" and {len(others):,} more" * bool(others)
        outcome = f"index {row.selected['index']}" if row.selected else f"**Held:** {prose(row.hold or '')}"
        yield f"| {cell(call)} | Interface | {cell(outcome)} | |\n"
        for key, label in _FIELDS.items():
            values = (row.selected or {}).get(key), row.observed.get(key)
            if any(values):
                yield f"| | {label} | {' | '.join(cell(code(value)) if value else 'none' for value in values)} |\n"

"""The report as a review: the verdict, a row for each document, the changes, the findings and the raw diff."""

from collections import Counter
from collections.abc import Iterable, Iterator

from cardlint.model.diagnostics import Evidence, Report, Run
from cardlint.model.findings import LAYERS, LEVELS, Layer
from cardlint.model.wording import counted
from cardlint.reports.entries import entries
from cardlint.reports.markdown_escape import cell, code, code_block, html_code, prose
from cardlint.reports.markdown_lists import MARKS, Link, full_item, notices, place, sections, verdict
from cardlint.reports.next_step import next_step
from cardlint.reports.style import Style
from cardlint.reports.summary import count_by_rule, tally

_FIELDS = {"url": "URL", "protocolBinding": "Binding", "protocolVersion": "A2A-Version", "tenant": "Tenant"}
_MOST_ROWS = 100
_CUT = "\n\n**The report is cut here to fit GitHub's limit.** The JSON report has all of it.\n"


def render(run: Run, style: Style, *, link: Link | None = None) -> Iterator[str]:
    """The parts come in order of importance, and each is whole Markdown, so the report can be cut after any."""
    all_sections = sections(entries(run, verbose=style.verbose))
    yield f"{verdict(run, all_sections)}\n{prose(tally(run))}\n"
    for notice in run.notices:
        yield notices([notice])
    yield from _table_of_documents(run, link=link)
    if style.statistics and all_sections:
        yield _table_of_rules(run)
    for section in all_sections:
        yield section.heading
        for entry in section.entries:
            yield full_item(entry, link=link)
    if step := next_step(run, offers_init=style.offers_init):
        yield f"\n{prose(step)}\n"
    for report in run.reports:
        if report.exchanges:
            yield _collapsed("Interface selection in", report, body="".join(_evidence(report, link=link)))
    for report in run.reports:
        if report.patch:
            yield _collapsed("Raw diff of", report, body=code_block(report.patch, language="diff") + "\n")
        if report.fix_patch:
            yield _collapsed("Fixes for", report, body=code_block(report.fix_patch, language="diff") + "\n")


def cut_to_fit(parts: Iterable[str], *, most_bytes: int) -> str:
    """As many of the parts as fit, and a sentence that says so if any is left out."""
    room = most_bytes - len(_CUT)
    kept = []
    for part in parts:
        room -= len(part.encode())
        if room < 0:
            kept.append(_CUT)
            break
        kept.append(part)
    return "".join(kept)


def _table_of_documents(run: Run, *, link: Link | None) -> Iterator[str]:
    if not run.reports:
        return
    yield "\n" + _row(["File", *(layer.title() for layer in LAYERS)]) + "|---|" + ":-:|" * len(LAYERS) + "\n"
    for report in sorted(run.reports, key=_worst_level)[:_MOST_ROWS]:
        yield _row([_document_name(report, link=link), *(_status(report, layer) for layer in LAYERS)])
    if len(run.reports) > _MOST_ROWS:
        yield f"\nThe table leaves out {counted(len(run.reports) - _MOST_ROWS, 'more row')}.\n"


def _row(cells: Iterable[str]) -> str:
    return f"| {' | '.join(map(cell, cells))} |\n"


def _worst_level(report: Report) -> int:
    return min((LEVELS.index(diagnostic.level) for diagnostic in report.diagnostics), default=len(LEVELS))


def _document_name(report: Report, *, link: Link | None) -> str:
    name = place(report, report.line, link=link)
    if report.anchor:
        name += f" {code(report.anchor)}"
    if report.previous:
        return f"{name} (was {code(report.previous)})"
    if report.deleted:
        return f"{name} (deleted)"
    if report.is_skipped:
        return f"{name} (skipped)"
    return name


def _status(report: Report, layer: Layer) -> str:
    counts = Counter(diagnostic.level for diagnostic in report.diagnostics if diagnostic.layer == layer)
    if counts:
        return " ".join(f"{MARKS[level]}&nbsp;{counts[level]}" for level in LEVELS if counts[level])
    return "✅" if _has_run(report, layer) else "·"


def _has_run(report: Report, layer: Layer) -> bool:
    if layer == "parse":
        return report.parsed and not report.deleted
    if layer == "capability":
        return report.document == "traffic" and report.card is not None
    if layer == "traffic":
        return report.document == "traffic" and report.is_judged
    if layer == "diff":
        return report.compared
    return report.is_judged


def _table_of_rules(run: Run) -> str:
    rows = [_row([row.code, row.level, f"{row.total:,}", f"{row.fixable:,}"]) for row in count_by_rule(run)]
    return "\n| Rule | Level | Count | Fixable |\n|---|---|--:|--:|\n" + "".join(rows)


def _collapsed(title: str, report: Report, *, body: str) -> str:
    name = html_code(report.target)
    if report.anchor:
        name += f" {html_code(report.anchor)}"
    return f"\n<details><summary>{title} {name}</summary>\n\n{body}\n</details>\n"


def _evidence(report: Report, *, link: Link | None) -> Iterator[str]:
    """Calls that chose and used the same values share their rows."""
    alike: dict[str, list[Evidence]] = {}
    for call in report.exchanges:
        alike.setdefault(repr((call.card, call.selected, call.observed, call.hold)), []).append(call)
    cards = ", ".join(code(card) for card in dict.fromkeys(call.card for call in report.exchanges))
    yield f"Against {cards}, checked at {report.exchanges[0].checked_at}.\n\n"
    yield "| Call | | Selected | Observed |\n|---|---|---|---|\n"
    for call, *others in list(alike.values())[:_MOST_ROWS]:
        label = f"{place(report, call.line, link=link)} {prose(call.operation)}"
        if others:
            label += f" and {len(others):,} more"
        yield from _rows_of_call(call, label=label)


def _rows_of_call(call: Evidence, *, label: str) -> Iterator[str]:
    selected = call.selected or {}
    if selected:
        yield _row([label, "Interface", f"index {selected['index']}", ""])
    else:
        yield _row([label, "Interface", f"**None:** {prose(call.hold or '')}", ""])
    for key, name in _FIELDS.items():
        values = (selected.get(key), call.observed.get(key))
        if any(values):
            yield _row(["", name, *(code(value) if value else "none" for value in values)])

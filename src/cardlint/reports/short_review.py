"""The review as a pull request's comment: the verdict, the breaks, the findings and a link to the rest."""

from collections.abc import Iterator

from cardlint.model.diagnostics import Run
from cardlint.reports.describe import accept_entry
from cardlint.reports.entries import entries
from cardlint.reports.markdown_lists import Link, counts_of, notices, sections, short_item, verdict

_MOST_ITEMS = 10  # In one list.
_MOST_NOTICES = 10


def short_review(run: Run, *, link: Link | None, summary_url: str | None) -> Iterator[str]:
    all_sections = sections(entries(run))
    yield verdict(run, all_sections)
    yield notices(run.notices[:_MOST_NOTICES])
    if len(run.notices) > _MOST_NOTICES:
        yield notices([f"The summary has {len(run.notices) - _MOST_NOTICES:,} more of these."])
    only_counted = []
    for section in all_sections:
        if not section.is_in_headline(run):
            only_counted.append(section)
            continue
        yield section.heading
        for entry in section.entries[:_MOST_ITEMS]:
            yield short_item(entry, link=link)
        if left_out := sum(entry.size for entry in section.entries[_MOST_ITEMS:]):
            yield f"- and {left_out:,} more\n"
    summary = f"[job summary]({summary_url})" if summary_url else "job summary"
    last_line = f"The {summary} has the full report"
    if only_counted:
        last_line += f", with {counts_of(only_counted)}"
    if any(accept_entry(diagnostic) for _, diagnostic in run.diagnostics()):
        last_line += ". It says how to accept a break"
    yield f"\n{last_line}.\n"

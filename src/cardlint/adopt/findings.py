"""Says what `init` found in a repository, and what it cannot guard there."""

from collections.abc import Iterator, Sequence

from cardlint.adopt.config import is_0_3
from cardlint.model.diagnostics import Report, Run
from cardlint.model.wording import counted, listed
from cardlint.pipeline.run import NOTHING_PROTECTED
from cardlint.pipeline.show import Survey

_MOST_LISTED = 10


def describe_found(run: Run) -> Iterator[str]:
    cards = [report for report in run.reports if report.document == "card" and report.is_judged]
    fixtures = [report for report in run.reports if report.document == "traffic"]
    if not cards and not fixtures:
        yield "Found no Agent Card and no A2A fixture. The hook will guard the first one that is committed."
        return
    yield f"Found {counted(len(cards), 'card')} and {counted(len(fixtures), 'fixture')}."
    yield from _first_few([_card_line(report) for report in cards])


def _card_line(report: Report) -> str:
    place = f"{report.target}:{report.line}" if report.line else report.target
    return f"{place} (A2A 0.3)" if is_0_3(report) else place


def describe_faults(run: Run, *, is_hidden: bool) -> Iterator[str]:
    """`run` is under the config that the repository will have. `is_hidden` says that it sets only-new."""
    counts = run.counts()
    if counts["error"] or counts["warning"]:
        found = listed([counted(counts[level], level) for level in ("error", "warning") if counts[level]], "and")
        effect = "These do not block a commit, and new ones do. " if is_hidden else ""
        yield f"They have {found} today. {effect}`cardlint check` lists them."
    with_secrets = sorted({report.target for report, diagnostic in run.diagnostics() if diagnostic.code == "secret"})
    if with_secrets:
        yield "These files hold what looks like a real credential. Revoke it now, whatever the config hides:"
        yield from _first_few(with_secrets)


def describe_gaps(run: Run, survey: Survey) -> Iterator[str]:
    if NOTHING_PROTECTED in survey.notices:
        yield NOTHING_PROTECTED
    gaps = [notice for notice in survey.notices if notice != NOTHING_PROTECTED]
    for card in survey.cards:
        if any(_hides_skills(pointer) for pointer in card.unknown):
            gaps.append(f"{card.target}:{card.line}: Not all of its skills can be read, so one could go unnoticed.")
    if gaps:
        yield "cardlint cannot guard these, or not all of them:"
        yield from _first_few(gaps)
    if any(report.document == "card" and not report.parsed and not report.is_skipped for report in run.reports):
        yield "A card that does not parse blocks every commit that edits it, until it is fixed or excluded."
    if any(card.unknown for card in survey.cards):
        unknown = sum(len(card.unknown) for card in survey.cards)
        yield f"{counted(unknown, 'value')} in the cards can be known only at run time. `cardlint show` lists them."


def _hides_skills(pointer: str) -> bool:
    steps = pointer.split("/")[1:]
    return steps[:1] == ["skills"] and steps[2:] in ([], ["id"])


def _first_few(lines: Sequence[str]) -> Iterator[str]:
    yield from (f"  {line}" for line in lines[:_MOST_LISTED])
    if len(lines) > _MOST_LISTED:
        yield f"  and {len(lines) - _MOST_LISTED:,} more"

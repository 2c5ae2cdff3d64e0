"""The runs that are not a check: two cards compared, an interface selected, the bytes to sign, and migration."""

from cardlint.model.results import Run
from cardlint.model.values import Object, UsageError
from cardlint.model.wording import some
from cardlint.pipeline.checker import Checked
from cardlint.pipeline.evidence import masked
from cardlint.pipeline.job import Given, Job
from cardlint.pipeline.places import Places
from cardlint.pipeline.policy import apply_policy
from cardlint.pipeline.report import outline, problems
from cardlint.pipeline.run import Engine, patch_between
from cardlint.pipeline.settings import asked_clients
from cardlint.rules.card.interfaces import URL_CREDENTIALS
from cardlint.rules.text import SECRET
from cardlint.spec.card import Card
from cardlint.workspace.files import name_of, write


def _checked(engine: Engine, given: Given) -> tuple[str, Checked]:
    path, document = engine.read_given(given)
    if document.kind != "card":
        raise UsageError(f"{given.name} is traffic, not an Agent Card.")
    return path, engine.checker.check(document, path)


def _card(checked: Checked) -> Card:
    if not checked.card or checked.document.faults:
        raise UsageError(f"{checked.document.name} cannot be used as a card. {checked.findings[0].message}")
    return checked.card


def select_interface(job: Job, given: Given) -> tuple[Object | None, str | None]:
    """The interface that the client must use, or why its call is held."""
    clients = asked_clients(job)
    supports = [binding_version for client in clients for binding_version in client.supports]
    if not supports:
        raise UsageError("Say what the client speaks, such as --client JSONRPC@1.0.")
    card = _card(_checked(Engine(job), given)[1])
    selected = card.select(supports)
    if selected is None:
        return None, card.hold_reason(supports)
    if lacking := [need for client in clients for need in client.needs if not card.provides(need)]:
        return None, f"the client needs {some(lacking)}, which the card does not declare"
    return masked(selected.as_json()), None


def canonical_forms(job: Job, given: Given) -> dict[str, bytes]:
    from cardlint.spec.canonical import FORMS, canonical_bytes

    _, checked = _checked(Engine(job), given)
    card = _card(checked)
    if any(finding.rule in (SECRET, URL_CREDENTIALS) for finding in checked.findings):
        raise UsageError(f"{given.name} holds a secret, which is never printed. `cardlint check` says where.")
    try:
        return {form: canonical_bytes(card, form) for form in FORMS}
    except ValueError:
        raise UsageError(f"{given.name} has text that RFC 8785 cannot write. `cardlint check` says where.") from None


def diff_cards(job: Job, old: Given, new: Given) -> Run:
    """The changes alone. A card's own faults are for `check`, unless they stop the comparison."""
    engine = Engine(job)
    (_, before), (path, after) = _checked(engine, old), _checked(engine, new)
    report, places = outline(after), Places(after.document, after.findings)
    findings = engine.compare(report, path, before, after, places)
    findings += [finding for finding in after.findings if not after.card or finding.rule.layer == "parse"]
    report.problems = problems(job, after, apply_policy(job.config._replace(expectations=()), path, findings), places)
    return engine.finish([report])


def migrate_cards(job: Job, to_current: bool, drop_signatures: bool) -> tuple[Run, list[str]]:
    """The reports have what is left for a person to do. No file is written unless every one can be migrated."""
    from cardlint.repair.migrate import migrate

    engine = Engine(job._replace(protocol="1.0"))
    planned = []
    for path in job.paths:
        _, before = _checked(engine, Given(name_of(path), job.files.read(path)))
        planned.append((path, before, migrate(before.document, to_current, drop_signatures)))
    reports, notes = [], []
    for path, before, (document, said) in planned:
        report = engine.report(path, document)
        is_changed = document.text != before.document.text
        if is_changed and job.dry_run:
            report.fix_patch = patch_between(before, engine.checker.check(document, path))
        elif is_changed:
            write(path, (document.bom + document.text).encode())
        outcome = "Nothing to migrate." if not is_changed else "Would be migrated." if job.dry_run else "Migrated."
        notes += [f"{document.name}: {note}" for note in (outcome, *said)]
        reports.append(report)
    return engine.finish(reports), notes

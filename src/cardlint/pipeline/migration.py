"""Migrates card files, and reports what is left for a person to do."""

import codecs
import os
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from cardlint.config.settings import Settings
from cardlint.model.diagnostics import Report, Run
from cardlint.model.masking import hiding
from cardlint.model.values import UsageError
from cardlint.pipeline.analyse import Analysis
from cardlint.pipeline.collect import Entry, collect, read_given
from cardlint.pipeline.patches import patch_of_file
from cardlint.pipeline.request import Request
from cardlint.pipeline.stages import Stages
from cardlint.repair.migrate import AS_WRITTEN, migrate
from cardlint.repair.upgrade import CannotMigrate, Target, has_old_parts
from cardlint.spec.legacy.card import lift_card
from cardlint.spec.lift import Lift
from cardlint.workspace.given import Given
from cardlint.workspace.tree import name_of, read_required
from cardlint.workspace.write import write_files


class MigrationOptions(NamedTuple):
    target: Target = "same"
    drop_signatures: bool = False
    is_preview: bool = False
    """Write nothing, and give the patches instead."""


class MigrationResult(NamedTuple):
    run: Run
    """The findings of the cards as they are after the migration."""
    notes: list[str]
    """What happened to each file, a sentence or two at a time."""


class _Outcome(NamedTuple):
    notes: list[str]
    report: Report | None = None
    content: bytes | None = None
    """The file's new content, if it changes."""


def migrate_cards(
    settings: Settings, request: Request, *, found: Sequence[str], options: MigrationOptions
) -> MigrationResult:
    """Migrates `request.files`, which the user named, and the 0.x and mixed cards among the files `found` in folders.

    No file is written unless every card can be migrated.
    """
    migrator = _Migrator(Stages(settings, request), options)
    named_paths = set(request.files)
    named = [entry for path in request.files for entry in migrator.named_cards(path)]
    in_folders = migrator.cards_among([path for path in found if path not in named_paths])
    if not named and not in_folders:
        raise UsageError("Found no Agent Card to migrate. `cardlint show` lists the cards that cardlint finds.")
    reports, notes, refusals, contents = [], [], [], {}
    for entry in named + in_folders:
        try:
            outcome = migrator.migrate(entry, is_named=entry.path in named_paths)
        except CannotMigrate as reason:
            refusals.append(f"Cannot migrate {_label(entry)}. {reason}")
            continue
        notes += [f"{_label(entry)}: {note}" for note in outcome.notes]
        if outcome.report:
            reports.append(outcome.report)
        if outcome.content is not None and not options.is_preview:
            contents[entry.path] = outcome.content
    if refusals:
        raise UsageError(" ".join([*refusals, "No file was changed."]))
    write_files(contents)
    run = Run(reports=reports, fail_on=settings.fail_on)
    return MigrationResult(run, notes or ["Nothing to migrate: none of the cards found has 0.x fields."])


def _label(entry: Entry) -> str:
    document = entry.document
    return f"{document.name}#{document.anchor}" if document.anchor else document.name


class _Migrator:
    def __init__(self, stages: Stages, options: MigrationOptions) -> None:
        self._stages = stages
        self._options = options
        self._tree = stages.request.tree
        self._pins = {os.path.realpath(path) for path in stages.settings.dependencies}

    def named_cards(self, path: str) -> list[Entry]:
        return read_given(Given(name_of(path), read_required(self._tree, path)), self._stages.read_options)

    def cards_among(self, paths: Sequence[str]) -> list[Entry]:
        return [entry for file in collect(self._tree, paths, self._stages.settings.reading) for entry in file.cards]

    def migrate(self, entry: Entry, *, is_named: bool) -> _Outcome:
        """Raises CannotMigrate. A card in a folder that no option could migrate is left alone instead."""
        before = self._stages.analyser.analyse(entry)
        lift = (before.card.lift or lift_card(before.card.raw)) if before.card else None
        is_current = lift is not None and not has_old_parts(lift)
        if is_current and not is_named:
            return _Outcome(notes=[])
        if is_current and self._options.target != "both":
            return _Outcome(["Nothing to migrate."], self._stages.reporter.report(before))
        obstacle = next(self._obstacles(entry, lift), None)
        if obstacle is None:
            with hiding(before.secrets):
                return self._rewrite(before)
        if is_named:
            raise CannotMigrate(obstacle)
        return _Outcome([f"Left alone. {obstacle}"])

    def _obstacles(self, entry: Entry, lift: Lift | None) -> Iterator[str]:
        """The reasons why this file is not for `migrate` to rewrite."""
        document = entry.document
        if os.path.realpath(entry.path) in self._pins:
            yield "It is the pinned card of a dependency, which only `cardlint deps --update` rewrites."
        if document.errors:
            yield f"It is not a card that parses. {document.errors[0].message} `cardlint check` says where."
        if lift is None:
            yield "It is not an Agent Card."
        if document.syntax.is_code:
            yield "It is built in code, and migrate rewrites only JSON. Move the code to a 1.x SDK."
        if document.name.lower().endswith((".yaml", ".yml")):
            yield "It is YAML, and migrate rewrites only JSON. Edit it by hand, or convert it to JSON first."
        if lift and not isinstance(lift.value.get("supportedInterfaces"), list):
            yield 'It has no root "url" and no list of supportedInterfaces. Write where the agent is called.'

    def _rewrite(self, before: Analysis) -> _Outcome:
        name = before.entry.document.name
        original = read_required(self._tree, before.entry.path)
        written = read_given(Given(name, original), AS_WRITTEN)[0].document
        document, notes = migrate(written, target=self._options.target, drop_signatures=self._options.drop_signatures)
        if document is written:
            return _Outcome(["Nothing to migrate.", *notes], self._stages.reporter.report(before))
        mark = codecs.BOM_UTF8 if original.startswith(codecs.BOM_UTF8) else b""
        content = mark + document.syntax.text.encode()
        after = self._stages.analyser.analyse(read_given(Given(name, content), self._stages.read_options)[0])
        report = self._stages.reporter.report(after)
        if not self._options.is_preview:
            return _Outcome(["Migrated.", *notes], report, content)
        patch = patch_of_file(before, after, byte_order_mark=mark.decode())
        return _Outcome(["Would be migrated.", *notes], report._replace(fix_patch=patch), content)

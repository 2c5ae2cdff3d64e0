"""Migrates card files, and reports what is left for a person to do."""

import codecs
from collections.abc import Sequence

from cardlint.config.settings import Settings
from cardlint.model.diagnostics import Details, Run
from cardlint.model.document import ReadOptions
from cardlint.pipeline.collect import read_given
from cardlint.pipeline.fix import BYTE_ORDER_MARK
from cardlint.pipeline.patches import patch_of_file
from cardlint.pipeline.request import Request
from cardlint.pipeline.stages import Stages
from cardlint.repair.migrate import migrate
from cardlint.workspace.given import Given
from cardlint.workspace.tree import Tree, name_of, read_required
from cardlint.workspace.write import write_files


def migrate_cards(
    settings: Settings,
    tree: Tree,
    paths: Sequence[str],
    *,
    to_current: bool,
    drop_signatures: bool,
    is_preview: bool,
    details: Details,
) -> tuple[Run, list[str]]:
    """No file is written unless every one can be migrated."""
    stages = Stages(settings, Request(tree=tree, details=details))
    reports, notes, contents = [], [], {}
    for path in paths:
        data = read_required(tree, path)
        mark = BYTE_ORDER_MARK if data.startswith(codecs.BOM_UTF8) else ""
        before = read_given(Given(name_of(path), data), ReadOptions(keeps_placeholders=True))[0]
        document, said = migrate(before.document, to_current, drop_signatures)
        after = stages.analyser.analyse(before._replace(document=document))
        report = stages.reporter.report(after)
        is_changed = document.syntax.text != before.document.syntax.text
        if is_changed and is_preview:
            report = report._replace(
                fix_patch=patch_of_file(stages.analyser.analyse(before), after, byte_order_mark=mark)
            )
        elif is_changed:
            contents[path] = (mark + document.syntax.text).encode()
        outcome = "Nothing to migrate." if not is_changed else "Would be migrated." if is_preview else "Migrated."
        notes += [f"{document.name}: {note}" for note in (outcome, *said)]
        reports.append(report)
    write_files(contents)
    return Run(reports=reports, fail_on=settings.fail_on), notes

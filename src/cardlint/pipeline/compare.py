"""Compares a card with its previous version, and turns the changes into diagnostics."""

import json
import os
import re
from collections.abc import Iterable, Sequence

from cardlint.config.load import SHARED_FILE
from cardlint.config.settings import Acceptance, ChangePolicy, Dependency
from cardlint.diff.acceptance import REASON_PROMPT, Policy
from cardlint.diff.change import Change
from cardlint.diff.checks import Uncompared
from cardlint.diff.clients import touches_every_client
from cardlint.diff.compare import compare
from cardlint.diff.comparison import comparison_of
from cardlint.diff.fields import as_written, is_blank
from cardlint.diff.uncompared import findings_for
from cardlint.model.diagnostics import IMPACTS, ChangeDetails, Diagnostic, Place
from cardlint.model.findings import Finding
from cardlint.model.masking import masked
from cardlint.model.unknown import member
from cardlint.model.values import Json, Path, existing_part
from cardlint.model.wording import quote
from cardlint.pipeline.analyse import Analysis
from cardlint.pipeline.locate import Locator, safe_pointer
from cardlint.workspace.tree import name_of


class Comparer:
    def __init__(self, policy: ChangePolicy) -> None:
        self._policy = policy
        self._acceptances: dict[str, list[Acceptance]] = {}
        for acceptance in policy.acceptances:
            self._acceptances.setdefault(acceptance.id, []).append(acceptance)

    def compare(
        self,
        old: Analysis,
        new: Analysis,
        locator: Locator,
        *,
        old_errors: Sequence[Finding],
        new_errors: Sequence[Finding],
        dependency: Dependency | None,
    ) -> tuple[list[Diagnostic], list[Finding]]:
        """The changes, and the findings that only a comparison can make. Both analyses have a card.

        The two lists of errors are the findings that are errors under the config in force. With a `dependency`, the
        card is someone else's, and the clients that it was analysed with are its callers.
        """
        assert old.card and new.card
        # An error that the config hides in the new card is still there, so it was not what the change put right.
        hidden_errors = [finding for finding in new.findings if finding.level == "error"]
        clients = new.settings.clients
        comparison = comparison_of(
            old.card, new.card, old_errors=old_errors, new_errors=[*new_errors, *hidden_errors], clients=clients
        )
        results = compare(comparison)
        version = comparison.root.get("version")
        policy = Policy(
            levels=self._policy.levels,
            clients=clients,
            is_caller=dependency is not None,
            old_version=version.old,
            new_version=version.new,
        )
        changes = [_in_the_files(result, old, new) for result in results if isinstance(result, Change)]
        file = dependency.file if dependency and dependency.file else _file_of(new, old)
        uncompared = [result for result in results if isinstance(result, Uncompared)]
        findings = list(findings_for(uncompared, comparison, is_caller=policy.is_caller))
        findings += _stale_signatures(old, new, is_someone_elses=policy.is_caller)
        return self._diagnostics(changes, policy, locator=locator, file=file), findings

    def added(self, new: Analysis, locator: Locator) -> list[Diagnostic]:
        name = _name(new)
        message = f"The card of {quote(name)} is new." if name else "This card is new."
        change = Change(kind="card-added", message=message, path=(), new=name)
        return self._diagnostics([change], Policy(levels=self._policy.levels), locator=locator, file=_file_of(new))

    def removed(self, old: Analysis, *, dependency: Dependency | None) -> list[Diagnostic]:
        """`old.card` is None for a card that never parsed."""
        name = _name(old)
        card = f"The card of {quote(name)}" if name else "The card that was here"
        change = Change(
            kind="card-removed",
            subject=name or "",
            message=f"{card} is gone, so its clients can no longer find it.",
            path=(),
            old_path=(),
            old=name,
            touches=touches_every_client,
        )
        if dependency:
            message = (
                f"The pin of {quote(dependency.url)} is gone, so changes to that agent would not be seen. Run "
                "`cardlint deps --update`, or remove its entry under [[depends]]."
            )
            change = change._replace(message=message)
        return self._diagnostics([change], Policy(levels=self._policy.levels), locator=None, file=old.entry.path)

    def _diagnostics(
        self, changes: Sequence[Change], policy: Policy, *, locator: Locator | None, file: str | None
    ) -> list[Diagnostic]:
        """The worst first. `file` is the one by which the config knows the card, if there is one."""
        diagnostics = []
        for change in changes:
            change_id = change.id
            judgement = policy.judge(change, reasons=self._reasons(change_id, file))
            if judgement is None:
                continue
            details = ChangeDetails(
                id=change_id,
                impact=change.impact,
                old_path=None if change.old_path is None else safe_pointer(change.old_path),
                old=masked(as_written(change.old)),
                new=masked(as_written(change.new)),
                accepted_because=judgement.accepted_because,
            )
            if judgement.remedy:
                details = details._replace(
                    remedy=f"{judgement.remedy} add this to {name_of(self._policy.config_path)}:",
                    accept_entry=self._accept_entry(change_id, file),
                )
            diagnostic = Diagnostic(
                code=change.kind,
                level=judgement.level,
                layer="diff",
                path=safe_pointer(change.path),
                place=locator.place(change.path) if locator else Place(),
                message=f"{change.message} {judgement.remark}".strip(),
                fingerprint=change_id,
                change=details,
            )
            diagnostics.append(diagnostic)
        return sorted(diagnostics, key=_worst_first)

    def _reasons(self, change_id: str, file: str | None) -> list[str]:
        """Those of the [[accept]] entries that name this change of this file."""
        entries = self._acceptances.get(change_id, ())
        return [entry.reason for entry in entries if entry.files is None or (file and file in entry.files)]

    def _accept_entry(self, change_id: str, file: str | None) -> str:
        """The config entry that accepts a change, ready to paste."""
        folder, config_name = os.path.split(self._policy.config_path)
        lines = ["[[tool.cardlint.accept]]" if config_name == SHARED_FILE else "[[accept]]", f'id = "{change_id}"']
        prefix = os.path.join(folder, "")
        if file and file.startswith(prefix) and file.isprintable():
            pattern = re.sub(r"[\\*?\[]", r"\\\g<0>", file.removeprefix(prefix).replace(os.sep, "/"))
            lines.append(f"file = {json.dumps('/' + pattern, ensure_ascii=False)}")
        return "\n".join([*lines, f'reason = "{REASON_PROMPT}"'])


def _worst_first(diagnostic: Diagnostic) -> tuple[int, int, int]:
    assert diagnostic.change
    return IMPACTS.index(diagnostic.change.impact), diagnostic.place.line, diagnostic.place.column


def _name(analysis: Analysis) -> Json:
    name = as_written(member(analysis.card.view, "name")) if analysis.card else None
    return None if is_blank(name) else name


def _file_of(*analyses: Analysis) -> str | None:
    """The first card that is in a file. One from a URL or from stdin has a path that names no file."""
    paths = [analysis.entry.path for analysis in analyses if not analysis.entry.served_from]
    # A card from a commit may be in a file that the working tree lacks.
    files = [path for path in paths if os.path.isfile(path)] or [path for path in paths if os.path.splitext(path)[1]]
    return files[0] if files else None


def _in_the_files(change: Change, old: Analysis, new: Analysis) -> Change:
    """The change with the paths of the two files, in place of those of their views."""
    old_path = None if change.old_path is None else _path_in_file(change.old_path, old)
    return change._replace(path=_path_in_file(change.path, new), old_path=old_path)


def _path_in_file(path: Path, analysis: Analysis) -> Path:
    assert analysis.card
    return existing_part(analysis.entry.document.value, analysis.card.source_path(path))


def _stale_signatures(old: Analysis, new: Analysis, *, is_someone_elses: bool) -> Iterable[Finding]:
    """Only the card that is served can be signed, so a signature in code proves nothing."""
    if not (old.card and new.card and old.is_signed and new.is_signed) or old.settings.is_code or new.settings.is_code:
        return []
    from cardlint.rules.card.signatures import check_stale_signatures

    findings = [finding.moved(new.card.source_path) for finding in check_stale_signatures(old.card, new.card)]
    return [finding._replace(own_level="note") for finding in findings] if is_someone_elses else findings

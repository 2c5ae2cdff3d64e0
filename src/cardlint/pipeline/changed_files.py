"""The files that changed since the base, and which of them a run answers for."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from cardlint.config.paths import is_within, route_to
from cardlint.config.settings import Settings
from cardlint.pipeline.request import History
from cardlint.readers.recognise import has_card_name
from cardlint.readers.registry import is_candidate, search_words
from cardlint.workspace.base import Base
from cardlint.workspace.repository import FileChange


class ChangedFiles(NamedTuple):
    base: Base
    changes: Mapping[str, FileChange]
    """The files that could be ours. A link counts as modified when its target changed."""
    links: Sequence[str]
    """The links that changed only through their targets."""
    scope: Sequence[str]
    settings: Settings
    previous_settings: Settings

    @property
    def previous_variables(self) -> Mapping[str, str]:
        """What fills the base's placeholders. A variable that is new fills both sides, so adding one is no change."""
        return {**self.settings.reading.variables, **self.previous_settings.reading.variables}

    def status(self, path: str) -> str:
        return self.changes[path].status if path in self.changes else "unchanged"

    def is_in_scope(self, path: str) -> bool:
        return self._is_inside(path) and self.settings.reading.reason_to_skip(path) is None

    def was_in_scope(self, path: str) -> bool:
        """By the base's config, so that a commit cannot exclude the card that it breaks."""
        return self._is_inside(path) and self.previous_settings.reading.reason_to_skip(path) is None

    def _is_inside(self, path: str) -> bool:
        return any(is_within(path, file_or_folder) for file_or_folder in self.scope)

    def may_have_held_card(self, paths: Sequence[str]) -> list[str]:
        """git searches the previous versions, so that most commits need none of them read."""
        found = {path for path in paths if has_card_name(path) or self.changes[path].was_link}
        by_words: dict[tuple[str, ...], list[str]] = {}
        for path in paths:
            by_words.setdefault(search_words(path), []).append(path)
        for words, group in by_words.items():
            found |= self.base.files_with(words, group)
        return sorted(found)


def find_changed_files(
    history: History, *, given: Sequence[str], settings: Settings, previous: Settings
) -> ChangedFiles:
    """`given` are the files that the run was asked about. They may have edits that are not staged."""
    base = history.base
    changes = {path: change for path, change in base.changed.items() if is_candidate(path)}
    touched = {*given, *base.changed}
    links = []
    if touched:
        tracked = base.repository.tracked_links()
        links = [link for link in tracked if link not in changes and not touched.isdisjoint(route_to(link))]
    changes |= {link: FileChange(status="modified", was_link=True) for link in links}
    return ChangedFiles(
        base=base, changes=changes, links=links, scope=history.scope, settings=settings, previous_settings=previous
    )

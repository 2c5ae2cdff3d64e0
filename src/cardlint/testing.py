"""For an agent's own tests: `Recorder` checks its traffic, and `snapshot` keeps a copy of a card built at run time.

Neither needs pytest or an A2A SDK. See docs/recorder.md and docs/snapshots.md.
"""

import os
from collections.abc import Iterable, Mapping
from typing import Any

from cardlint import api
from cardlint.live.exchanges import as_json_file, json_in
from cardlint.live.files import content_of, require_room_for_card, require_room_for_exchanges
from cardlint.live.recorder import RecordingApp
from cardlint.live.snapshots import differences, served_card
from cardlint.model.findings import Level
from cardlint.model.values import same
from cardlint.workspace.given import Given
from cardlint.workspace.http import CARD_PATH
from cardlint.workspace.tree import name_of
from cardlint.workspace.write import write_files

__all__ = ["Recorder", "snapshot"]


class Recorder(RecordingApp):
    """Wraps an ASGI app. Give it to any test client in place of the app, make calls, and then call `check`."""

    def check(
        self,
        *,
        card: api.File | Mapping[str, Any] | None = None,
        clients: Iterable[str] = (),
        needs: Iterable[str] = (),
        protocol: str | None = None,
        fail_on: Level | None = None,
        config: api.File | None = None,
    ) -> api.Result:
        """Checks the calls so far against the card that the app serves, or against `card`.

        The options are those of `cardlint.check`. Raises UsageError if no A2A call has passed through.
        """
        known_card = json_in(content_of(os.fspath(card))) if isinstance(card, str | os.PathLike) else card
        return api.check(
            self._entries(finds_cards=card is None, known_cards=[known_card]),
            name="recording.json",
            card=card,
            clients=clients,
            needs=needs,
            protocol=protocol,
            fail_on=fail_on,
            config=config,
        )

    def save(self, path: api.File) -> None:
        """Writes the calls so far and the app's card as an exchange file, with credentials masked."""
        path = os.path.abspath(path)
        require_room_for_exchanges(path)
        write_files({path: as_json_file(self._entries(finds_cards=True))})


def snapshot(card_or_app: Any, path: api.File, *, card_path: str = CARD_PATH) -> None:
    """Fails with the changes if a card is not the one in the file at `path`.

    It writes the file instead when there is none, or when CARDLINT_UPDATE is 1. `card_or_app` is a dict, an AgentCard
    of a2a-sdk 0.3 or 1.x, or an ASGI app that serves its card at `card_path`.
    """
    __tracebackhide__ = True  # pytest then shows the caller's line, and not this function.
    card = served_card(card_or_app, card_path=card_path)
    path = os.path.abspath(path)
    require_room_for_card(path)
    saved = content_of(path)
    if not os.path.exists(path) or os.environ.get("CARDLINT_UPDATE") == "1":
        if not same(json_in(saved), card):
            write_files({path: as_json_file(card)})
    elif changes := differences(Given(name=name_of(path), data=saved), card):
        lines = [
            f"The agent's card is not the one in {name_of(path)}:",
            *(f"  {change}" for change in changes),
            "If that is intended, run the test again with CARDLINT_UPDATE=1 and commit the file.",
        ]
        raise AssertionError("\n".join(lines))

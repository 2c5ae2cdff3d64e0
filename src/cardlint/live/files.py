"""Guards the files that a probe, a recorder or a snapshot would replace."""

import os

from cardlint.live.exchanges import json_in
from cardlint.model.values import MAX_BYTES, MISSING, UsageError
from cardlint.readers.recognise import has_card_name, is_card
from cardlint.workspace.tree import name_of


def content_of(path: str) -> bytes:
    """Nothing, where there is no file yet."""
    if not os.path.exists(path):
        return b""
    if not os.path.isfile(path):
        raise UsageError(f"{name_of(path)} is not a file, so nothing is saved there. Name a .json file.")
    with open(path, "rb") as file:
        return file.read(MAX_BYTES + 1)


def require_room_for_card(path: str) -> None:
    """A card may replace only a card in JSON, or what is left of one after a bad merge."""
    content = content_of(path)
    value = json_in(content)
    is_broken_card = value is MISSING and has_card_name(name_of(path)) and path.endswith(".json")
    if content.strip() and not is_card(value) and not is_broken_card:
        raise UsageError(f"{name_of(path)} is not an Agent Card in JSON, so it is not replaced. Name another file.")


def require_room_for_exchanges(path: str) -> None:
    content = content_of(path)
    value = json_in(content)
    entries = value if isinstance(value, list) else [value]
    if content.strip() and not all(isinstance(entry, dict) and "request" in entry for entry in entries):
        raise UsageError(f"{name_of(path)} is not an exchange file, so it is not replaced. Name another file.")

"""A pin is our committed copy of another team's card. This says what may be one, and what it holds."""

import json
import os

from cardlint.config.paths import is_within, repository_root
from cardlint.config.settings import Dependency
from cardlint.model.document import Document, ReadOptions
from cardlint.model.values import UsageError
from cardlint.readers.read import read
from cardlint.workspace.tree import name_of

_ANY_NAME = "pin.json"  # A file that is named like a card is one whatever it holds, and here only content counts.


def require_place_for_pin(dependency: Dependency, *, folder: str) -> None:
    """The config has checked the path as it is written. This follows its links."""
    root = os.path.realpath(repository_root(folder) or folder)
    real = os.path.realpath(dependency.file)
    name = name_of(dependency.file)
    if not is_within(real, root) or ".git" in real.removeprefix(root).lower().split(os.sep):
        raise UsageError(f"The pinned file {name} is behind a link that leads out of the repository's files.")
    if not dependency.file.endswith(".json") or not real.endswith(".json") or os.path.isdir(real):
        raise UsageError(f"The pinned file {name} must be a file whose name ends in .json.")


def card_in(data: bytes) -> Document | None:
    """None unless the bytes are JSON with a card in it. A key that is there twice is the card's own fault."""
    documents = read(_ANY_NAME, data, ReadOptions(keeps_placeholders=True)).documents
    if len(documents) != 1 or documents[0].kind != "card":
        return None
    return documents[0] if all(error.kind == "duplicate" for error in documents[0].errors) else None


def pin_content(data: bytes) -> bytes | None:
    """What to commit of a response, or None if it is not a card.

    A card on one line is laid out on many, so that a change to the pin can be reviewed. Signatures cover no layout.
    """
    document = card_in(data)
    if document is None:
        return None
    if document.errors or b"\n" in data.strip():
        return data
    try:
        text = json.dumps(document.value, indent=2, ensure_ascii=False, allow_nan=False)
    except ValueError:  # A number that is too large for a double.
        return data
    return f"{text}\n".encode(errors="backslashreplace")

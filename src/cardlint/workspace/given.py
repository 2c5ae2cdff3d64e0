"""A document that is handed to cardlint, and not found in a folder."""

from typing import NamedTuple


class Given(NamedTuple):
    """Standard input, a URL's body, a file in a commit, or a value in memory."""

    name: str
    """What reports call it. Its suffix says how to read it."""
    data: bytes
    served_from: str = ""
    """The URL that it came from, if it did. It must then be a card."""
    anchor: str = ""
    """Picks one card, where a source file has several."""

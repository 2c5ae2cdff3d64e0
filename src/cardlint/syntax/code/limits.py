"""What keeps hostile source from costing much time or memory."""


class UnreadableSource(Exception):
    """The file cannot be read. The message says why, and has the file as its subject: "does not parse"."""


class Budget:
    """An amount of work that one file may take. `reason` is the message for a file that takes more."""

    def __init__(self, amount: int, *, reason: str) -> None:
        self._left = amount
        self._reason = reason

    def spend(self, amount: int) -> None:
        self._left -= amount
        if self._left < 0:
            raise UnreadableSource(self._reason)

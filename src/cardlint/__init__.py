"""cardlint checks A2A Agent Cards and traffic fixtures. `cardlint.check` is the Python API (docs/commands.md)."""

from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from cardlint.api import Result, UsageError, check

__version__ = "0.2.0"
__all__ = ["Result", "UsageError", "check"]


def __getattr__(name: str) -> Any:
    """Loads the API on first use, so that the command does not pay for it."""
    if name not in __all__:
        raise AttributeError(name)
    from cardlint import api

    return getattr(api, name)

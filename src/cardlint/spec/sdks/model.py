"""The form in which an SDK is described. Messages and fields have the protocol's names, not the SDK's."""

from collections.abc import Mapping
from types import MappingProxyType
from typing import NamedTuple

from cardlint.model.values import Json, Object

_NONE: Mapping[str, Json] = MappingProxyType({})


class Constructor(NamedTuple):
    """A function that makes a message, and fills in more than the message's own defaults."""

    message: str
    defaults: Object


class Sdk(NamedTuple):
    """One SDK, for one version of the protocol."""

    positional: Mapping[str, tuple[str, ...]] = _NONE
    """The fields that each message's constructor takes by position, in order."""
    fewest_card_arguments: int = 0
    """How many arguments the card's constructor has in the oldest release with the order that `positional` gives."""
    renames: Mapping[str, str] = _NONE
    """The fields whose names differ from the protocol's in more than case and underscores."""
    defaults: Mapping[str, Object] = _NONE
    """What is served for a field that the code does not set."""
    omits_empty: bool = False
    """Whether empty lists, maps and plain strings are left out, as in protobuf's JSON."""
    drops_unknown_fields: bool = False
    compatibility_fields: tuple[str, ...] = ()
    """The 0.3 fields that the SDK's 1.0 card has for older clients. To set them is no mistake."""


class Package(NamedTuple):
    """The SDK of one language, in both its versions."""

    modules: str
    """A regular expression for the modules that hold its types and constants."""
    old: Sdk
    current: Sdk
    old_marker: str = ""
    """A regular expression for the paths of types that only exist in the version for 0.3."""
    constants: Mapping[str, str] = _NONE
    constructors: Mapping[str, Constructor] = _NONE
    text_types: tuple[str, ...] = ()
    """The types that only wrap a string."""
    has_literal_cards: bool = False
    """Whether a plain literal of the language may be a card."""
    adds_mirror: bool = False
    """Whether the server adds the 0.3 fields to a 1.0 card that has a 0.3 interface."""

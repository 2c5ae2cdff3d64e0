"""An SDK's description, as the questions that the evaluator and the card reader ask of it."""

import re
from functools import cache
from importlib import import_module

from cardlint.model.wording import fold
from cardlint.spec.sdks.model import Constructor, Package
from cardlint.spec.table import CURRENT, OLD, table

CARD = "AgentCard"
_OLD_SUFFIX = "_v0_3"  # Java's types for 0.3, inside its SDK for 1.0.


class SdkLibrary:
    """A path is a dotted name with its module, such as `a2a.types.AgentCard`."""

    def __init__(self, package: Package) -> None:
        self.package = package
        self._module = re.compile(rf"(?:{package.modules})\.(?=[A-Z])")
        self._messages = {fold(name) for version in (OLD, CURRENT) for name in table(version).fields}

    def name(self, path: str) -> str:
        """A path without the SDK's module, or an empty string when it is not the SDK's."""
        module = self._module.match(path)
        return path[module.end() :].replace(_OLD_SUFFIX, "") if module else ""

    def owns(self, path: str) -> bool:
        return re.match(rf"(?:{self.package.modules})(?!_)", path) is not None

    def is_type(self, path: str) -> bool:
        name = self.name(path)
        return fold(name) in self._messages or name in self.package.constructors or self.is_text_type(path)

    def is_text_type(self, path: str) -> bool:
        return self.name(path) in self.package.text_types

    def constant(self, path: str) -> str | None:
        return self.package.constants.get(path) or self.package.constants.get(self.name(path))

    def constructor(self, path: str) -> Constructor:
        name = self.name(path)
        return self.package.constructors.get(name, Constructor(name, {}))

    def card_parameters(self, path: str, *, count: int) -> tuple[str, ...]:
        """The fields that a card's constructor takes by position. There are none if no known release takes `count`."""
        sdk = self.package.old if self.is_old(path) else self.package.current
        fields = sdk.positional.get(CARD, ())
        return fields[:count] if sdk.fewest_card_arguments <= count <= len(fields) else ()

    def is_old(self, path: str) -> bool:
        return bool(self.package.old_marker) and re.search(self.package.old_marker, path) is not None


@cache
def library_for(language: str) -> SdkLibrary:
    return SdkLibrary(import_module(f"cardlint.spec.sdks.{language}").PACKAGE)

"""A client of an agent, as the user describes it: what it speaks, and what it depends on."""

from typing import NamedTuple

from cardlint.model.values import UsageError
from cardlint.model.wording import listed, quote
from cardlint.spec import terms, versions


class BindingVersion(NamedTuple):
    """A protocol binding at a Major.Minor version, such as JSONRPC@1.0."""

    binding: str
    version: str

    def __str__(self) -> str:
        return f"{self.binding}@{self.version}"


class Client(NamedTuple):
    name: str
    """Its name in the config. The client that --client and --needs describe has none."""
    supports: tuple[BindingVersion, ...] = ()
    needs: tuple[str, ...] = ()
    """Capability flags and extension URIs."""
    skills: tuple[str, ...] | None = None
    """The ids of the skills that it calls. None means that it may call any."""
    schemes: tuple[str, ...] | None = None
    """The security schemes that it holds credentials for. None means that it may hold any."""

    @property
    def label(self) -> str:
        return f"client {quote(self.name)}" if self.name else "the client"


def parse_binding_version(text: str) -> BindingVersion:
    name, _, version = text.rpartition("@")
    major_minor = versions.major_minor(version)
    if not name or not major_minor:
        raise UsageError(f"{quote(text)} is not a binding and version. Write it like JSONRPC@1.0.")
    return BindingVersion(binding=terms.binding(name), version=major_minor)


def parse_need(text: str) -> str:
    """A capability flag in any spelling, or an extension's URI."""
    for flag in terms.CAPABILITIES:
        if flag.lower() == text.lower().replace("-", ""):
            return flag
    if ":" not in text:
        choices = listed([*terms.CAPABILITIES, "an extension URI"])
        raise UsageError(f"{quote(text)} is not a capability. Write {choices}.")
    return text

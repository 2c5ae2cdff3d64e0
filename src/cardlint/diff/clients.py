"""Whether a change touches a named client, going by what that client says about itself."""

from collections.abc import Callable, Collection
from typing import Literal

from cardlint.spec.clients import Client

Touch = Literal["yes", "no", "maybe"]
"""The answer is "maybe" when the client does not list its skills, or its schemes."""

ClientTest = Callable[[Client], Touch]


def touches_no_client(client: Client) -> Touch:
    return "no"


def touches_every_client(client: Client) -> Touch:
    return "yes"


def if_it_needs(need: str) -> ClientTest:
    """`need` is a capability flag or an extension's URI."""
    return lambda client: "yes" if need in client.needs else "no"


def if_it_calls(skills: Collection[str]) -> ClientTest:
    """The test for a change to any of these skills."""

    def test(client: Client) -> Touch:
        if client.skills is None:
            return "maybe"
        return "yes" if any(skill in skills for skill in client.skills) else "no"

    return test


def if_it_holds(scheme: str) -> ClientTest:
    def test(client: Client) -> Touch:
        if client.schemes is None:
            return "maybe"
        return "yes" if scheme in client.schemes else "no"

    return test


def if_both(first: ClientTest, second: ClientTest) -> ClientTest:
    def test(client: Client) -> Touch:
        answers = {first(client), second(client)}
        if "no" in answers:
            return "no"
        return "maybe" if "maybe" in answers else "yes"

    return test

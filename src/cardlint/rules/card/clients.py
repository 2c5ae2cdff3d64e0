"""Whether a card can serve the clients that the user names."""

from collections.abc import Iterator
from typing import NamedTuple

from cardlint.model.findings import Finding, Rule
from cardlint.model.values import Object, Path
from cardlint.model.wording import did_you_mean, listed, quote, some
from cardlint.rules.card.subjects import Subject
from cardlint.rules.runner import Checks
from cardlint.spec import mirror, versions
from cardlint.spec.card import Card
from cardlint.spec.clients import Client
from cardlint.spec.errors import REFUSALS

NO_INTERFACE = Rule(id="no-common-interface", level="error", layer="capability", section="§8.3.2")
MISSING_MIRROR = Rule(id="missing-mirror", level="error", layer="capability", section="0.3 §5.6.1")
UNMET_NEED = Rule(id="unmet-need", level="error", layer="capability", section="§3.3.4")
MISSING_SKILL = Rule(id="missing-skill", level="error", layer="capability", section="§4.4.5")
UNMET_SECURITY = Rule(id="unmet-security", level="error", layer="capability", section="§7.3")

CLIENT_CHECKS: Checks[Subject, Finding] = Checks()

_MOST_CHOICES = 5


class Caller(NamedTuple):
    """A client, the card that it reads, and the one need or skill of the client that a check is about."""

    client: Client
    card: Card
    wanted: str = ""
    checks_as_0_3: bool = False
    is_someone_elses: bool = False

    def advice(self, for_the_owner: str) -> str:
        return "Ask the agent's owner, or change the client." if self.is_someone_elses else for_the_owner


def check_clients(root: Subject) -> list[Finding]:
    return CLIENT_CHECKS.run(root)


def clients(root: Subject) -> list[Caller]:
    settings = root.settings
    return [
        Caller(client, root.card, checks_as_0_3=settings.checks_as_0_3, is_someone_elses=settings.is_someone_elses)
        for client in settings.clients
    ]


def needs(root: Subject) -> list[Caller]:
    return [caller._replace(wanted=need) for caller in clients(root) for need in caller.client.needs]


def called_skills(root: Subject) -> list[Caller]:
    return [caller._replace(wanted=skill) for caller in clients(root) for skill in caller.client.skills or ()]


@CLIENT_CHECKS.check(each=clients)
def check_interface(caller: Caller) -> Iterator[Finding]:
    client, card = caller.client, caller.card
    if not client.supports or not card.interfaces:
        return
    if card.select(client.supports) is None:
        reason = card.why_no_interface(client.supports, client=client.label)
        advice = caller.advice("Add one that the client speaks.")
        message = f"There is no compatible interface: {reason}. {advice}"
        yield NO_INTERFACE.at(("supportedInterfaces",), message)
    elif _speaks_only_old(client) and not caller.checks_as_0_3 and not mirror.has_root_url(card.lift):
        advice = caller.advice('Add the 0.3 fields beside the 1.0 ones, starting with "url" and "protocolVersion".')
        message = (
            f'The card has a 0.3 interface and no root "url", so {client.label}, which speaks only 0.3, cannot read '
            f"it. {advice}"
        )
        yield MISSING_MIRROR.at(("url",), message, *mirror.completion(card))


def _speaks_only_old(client: Client) -> bool:
    """A client that also speaks 1.0 can read supportedInterfaces."""
    return all(versions.is_old(spoken.version) for spoken in client.supports)


@CLIENT_CHECKS.check(each=needs)
def check_need(caller: Caller) -> Iterator[Finding]:
    need = caller.wanted
    if caller.card.provides(need):
        return
    problem = f"The card does not declare {quote(need)}, which {caller.client.label} needs"
    if need in REFUSALS:
        advice = caller.advice(f'Set "{need}": true once it is supported.')
        message = f"{problem}, so the agent must return {REFUSALS[need].name}. {advice}"
        yield UNMET_NEED.at(("capabilities", need), message)
    else:
        advice = caller.advice("Add the extension once it is supported.")
        yield UNMET_NEED.at(("capabilities", "extensions"), f"{problem}. {advice}")


@CLIENT_CHECKS.check(each=called_skills)
def check_skill(caller: Caller) -> Iterator[Finding]:
    skill = caller.card.skill(caller.wanted)
    if skill is None:
        offered = caller.card.skill_positions
        advice = did_you_mean(caller.wanted, offered) or f" Its skills are {some(offered)}."
        message = f"The card has no skill {quote(caller.wanted)}, which {caller.client.label} calls.{advice}"
        yield MISSING_SKILL.at(("skills",), message)
    elif skill.get("securityRequirements"):
        index = caller.card.skill_positions[caller.wanted]
        owner = f"The skill {quote(caller.wanted)}"
        yield from _check_requirements(caller.client, skill, ("skills", index), owner_name=owner)


@CLIENT_CHECKS.check(each=clients)
def check_card_requirements(caller: Caller) -> Iterator[Finding]:
    """A skill's own requirements replace the card's, so the card's count only for a call that inherits them."""
    client, card = caller.client, caller.card
    if client.schemes is None:
        return
    called = (card.skill(skill_id) or {} for skill_id in client.skills or ())
    if not client.skills or any(not skill.get("securityRequirements") for skill in called):
        yield from _check_requirements(client, card.value, (), owner_name="The card")


def _check_requirements(client: Client, owner: Object, path: Path, *, owner_name: str) -> Iterator[Finding]:
    """Any one requirement is enough, and all the schemes in it are needed."""
    if client.schemes is None:
        return
    choices = [list(requirement.get("schemes", {})) for requirement in owner.get("securityRequirements", [])]
    if not choices or any(set(names).issubset(client.schemes) for names in choices):
        return
    message = (
        f"{owner_name} requires {_choices_in_words(choices)}, and {client.label} has credentials for "
        f"{some(client.schemes)}. Get those credentials, and add them to the client's schemes in the config."
    )
    yield UNMET_SECURITY.at((*path, "securityRequirements"), message)


def _choices_in_words(choices: list[list[str]]) -> str:
    words = [" with ".join(map(quote, names)) for names in choices[:_MOST_CHOICES]]
    if len(choices) > _MOST_CHOICES:
        words.append(f"one of {len(choices) - _MOST_CHOICES} more")
    return listed(words)

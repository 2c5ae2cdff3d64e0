"""Finds the card of each call, so that one recording may hold calls to several agents."""

from collections.abc import Callable, Sequence
from functools import cached_property
from typing import NamedTuple

from cardlint.model.unknown import Unknown
from cardlint.rules.settings import CardChoices, NamedCard
from cardlint.rules.traffic import urls
from cardlint.rules.traffic.agent_card import AgentCard
from cardlint.spec.addresses import address

Origin = tuple[str, int | None]


class ChosenCard(NamedTuple):
    card: AgentCard | None
    problem: str = ""
    """With no card, the start of a sentence that says why."""


class CardChooser:
    """Chooses among the cards that a fixture may belong to.

    The first of these wins: a card that the user names, one that the recording fetched from the call's origin, the one
    card that has an interface at the call's URL, and the only card near the fixture.
    """

    def __init__(self, choices: CardChoices, *, skill_id: str, count_hosts: Callable[[], int]) -> None:
        """`count_hosts` gives how many hosts the fixture calls, loopback apart."""
        self._choices = choices
        self._skill_id = skill_id
        self._count_hosts = count_hosts
        self._fetched: dict[Origin | None, dict[str, NamedCard]] = {}
        self._fetched_by_interface_host: dict[str, dict[str, NamedCard]] = {}
        self._chosen: dict[str | None, ChosenCard] = {}
        self._in_use: dict[NamedCard, AgentCard] = {}

    @property
    def cards_used(self) -> list[NamedCard]:
        return list(self._in_use)

    def add_fetched(self, url: str, card: NamedCard) -> None:
        at_origin = self._fetched.setdefault(urls.origin_of(url), {})
        at_origin.pop(url, None)  # The latest fetch goes last.
        at_origin[url] = card
        for interface_url in _known_urls(card):
            self._fetched_by_interface_host.setdefault(_host_of(interface_url), {})[url] = card
        self._chosen.clear()

    def card_for(self, url: str | None) -> ChosenCard:
        """`url` is as it is recorded. One that holds a variable names no host, so it is like no URL at all."""
        if url not in self._chosen:
            self._chosen[url] = self._choose(url if url and address(url) else None)
        return self._chosen[url]

    def _use(self, card: NamedCard) -> ChosenCard:
        if card not in self._in_use:
            self._in_use[card] = AgentCard(card, skill_id=self._skill_id)
        return ChosenCard(self._in_use[card])

    def _choose(self, url: str | None) -> ChosenCard:
        named = self._choices.named
        if len(named) == 1:
            return self._use(named[0])
        if url and (card := _among_named(named, url) or self._fetched_from_origin(url) or self._with_interface(url)):
            return self._use(card)
        if named:
            return ChosenCard(None, "The URL of this call does not tell which of the named cards is its own")
        nearest, problem = self._choices.nearest()
        if nearest is None:
            return ChosenCard(None, problem)
        if url and self._is_someone_else(url, nearest):
            return ChosenCard(None, f"This calls a host that {nearest.name} does not name")
        return self._use(nearest)

    def _fetched_from_origin(self, url: str) -> NamedCard | None:
        """One origin may serve several agents. The one with an interface at this path wins, and else the latest."""
        latest_first = list(reversed(self._fetched.get(urls.origin_of(url), {}).values()))
        return next((card for card in latest_first if _has_interface_at(card, url)), next(iter(latest_first), None))

    def _with_interface(self, url: str) -> NamedCard | None:
        if _is_local(url):
            return None
        in_repository = [card for card in self._by_host.get(_host_of(url), ()) if _has_interface_at(card, url)]
        if len(in_repository) == 1:
            return in_repository[0]
        # A card may be served from one host and name its interfaces on another.
        fetched = self._fetched_by_interface_host.get(_host_of(url), {}).values()
        return next((card for card in reversed(fetched) if _has_interface_at(card, url)), None)

    @cached_property
    def _by_host(self) -> dict[str, list[NamedCard]]:
        by_host: dict[str, list[NamedCard]] = {}
        for card in self._choices.in_repository():
            for host in {_host_of(url) for url in _known_urls(card)}:
                by_host.setdefault(host, []).append(card)
        return by_host

    @cached_property
    def _calls_several_hosts(self) -> bool:
        return self._count_hosts() > 1

    def _is_someone_else(self, url: str, card: NamedCard) -> bool:
        known_urls = _known_urls(card)
        if _is_local(url) or _host_of(url) in map(_host_of, known_urls):
            return False
        if known_urls and len(known_urls) == len(card.card.known_interfaces):
            return True
        # The card does not say where it is deployed. It is still the fixture's card, unless that calls several agents.
        return self._calls_several_hosts


def _among_named(cards: Sequence[NamedCard], url: str) -> NamedCard | None:
    at_url = [card for card in cards if _has_interface_at(card, url)]
    at_origin = [card for card in cards if urls.origin_of(url) in map(urls.origin_of, _known_urls(card))]
    at_both = [card for card in at_url if card in at_origin]
    return next((found[0] for found in (at_both, at_origin, at_url) if len(found) == 1), None)


def _known_urls(card: NamedCard) -> list[str]:
    every = (interface.url for interface in card.card.known_interfaces)
    return [url for url in every if not isinstance(url, Unknown) and _host_of(url)]


def _has_interface_at(card: NamedCard, url: str) -> bool:
    return any(urls.is_at(urls.split_tenant(url, own)[0], own) for own in _known_urls(card))


def _host_of(url: str) -> str:
    found = address(url)
    return found.host if found else ""


def _is_local(url: str) -> bool:
    found = address(url)
    return found is None or urls.is_local(found)


def public_host_of(url: str | None) -> str:
    """The host of a recorded URL. It is empty for loopback, and for a URL that names none."""
    return "" if url is None or _is_local(url) else _host_of(url)

"""Changes to the 0.3 fields of a card, which are all that a 0.3 client reads."""

from collections.abc import Iterator

from cardlint.diff import interface_entries as entries
from cardlint.diff.change import Change
from cardlint.diff.checks import Result, Uncompared, run_check
from cardlint.diff.clients import ClientTest, Touch
from cardlint.diff.comparison import Comparison
from cardlint.diff.fields import Field, frozen
from cardlint.diff.interfaces import check_url
from cardlint.diff.urls import destination
from cardlint.model.unknown import Undecided, member
from cardlint.model.values import Json, Node, Path
from cardlint.model.wording import quote
from cardlint.rules.runner import attempt
from cardlint.spec import mirror, terms, versions
from cardlint.spec.card import Card
from cardlint.spec.clients import Client

_URL: Path = ("url",)


def compare_legacy(comparison: Comparison) -> list[Result]:
    url, version = _root_field(comparison, "url"), _root_field(comparison, "protocolVersion")
    results, is_complete = attempt(_check_fields, url, comparison)
    if not is_complete:
        results += [Uncompared(field) for field in (url, version) if not field.is_same][:1]
    return results


def _root_field(comparison: Comparison, key: str) -> Field:
    """A 0.3 field as the two files have it. It is in neither 1.0 view."""
    return Field(old=_written(comparison.old, key), new=_written(comparison.new, key), old_path=(key,), new_path=(key,))


def _written(card: Card, key: str) -> Json:
    return member(card.lift.source if card.lift else card.view, key)


def _is_read_by_0_3(card: Card) -> bool:
    """Whether 0.3 clients find a URL and their own version, whatever else is wrong with the card."""
    if not mirror.has_root_url(card.lift):
        return False
    version = _written(card, "protocolVersion")
    return card.is_old or (bool(version) and versions.is_old(version))


def _check_fields(url: Field, comparison: Comparison) -> Iterator[Result]:
    old, new = comparison.old, comparison.new
    if not mirror.serves_0_3_clients(old):
        if mirror.serves_0_3_clients(new):
            message = "The card now has the fields that 0.3 clients read."
            yield Change(kind="legacy-fields-added", message=message, path=_URL)
        elif mirror.has_root_url(old.lift) and not mirror.has_root_url(new.lift):
            yield from _check_stray_url(url, comparison)
        elif _is_read_by_0_3(old) and _is_read_by_0_3(new):
            yield from run_check(_check_root_url, url, comparison)
    elif not _is_read_by_0_3(new):
        message = 'The 0.3 fields (root "url" and "protocolVersion") are gone, so 0.3 clients cannot read this card.'
        yield _fields_removed(message, path=(), comparison=comparison)
    elif new.lift and not new.is_old and not new.is_dual:
        yield from run_check(_check_root_url, url, comparison)
        if lost := next(iter(mirror.missing_fields(new.lift)), None):
            message = f"The 0.3 fields no longer include {quote(lost[-1])}, so 0.3 clients misread this card."
            yield _fields_removed(message, path=lost, comparison=comparison)


def _if_it_used_0_3(comparison: Comparison) -> ClientTest:
    def test(client: Client) -> Touch:
        try:
            entry = entries.selected(comparison.root.get("supportedInterfaces").old_items, client)
        except Undecided:
            return "maybe"
        return "yes" if entry and versions.is_old(entries.binding_and_version(entry.value)[1]) else "no"

    return test


def _fields_removed(message: str, *, path: Path, comparison: Comparison) -> Change:
    return Change(
        kind="legacy-fields-removed", message=message, path=path, old_path=_URL, touches=_if_it_used_0_3(comparison)
    )


def _check_stray_url(url: Field, comparison: Comparison) -> Iterator[Change]:
    """A root URL that only repeats a 1.0 interface was of no use to any client."""
    interfaces = comparison.root.get("supportedInterfaces").old_items
    is_repeat = frozen(url.old) in {frozen(member(entry.value, "url")) for entry in interfaces}
    if comparison.old.offers_old or not is_repeat:
        message = f'The stray root "url", {quote(url.old)}, is removed.'
        yield Change(kind="leftover-removed", subject="url", message=message, path=(), old_path=_URL, old=url.old)


def _check_root_url(url: Field, comparison: Comparison) -> Iterator[Change]:
    """0.3 clients call the root URL even where it disagrees with supportedInterfaces, which alone is in the view."""
    interfaces = comparison.root.get("supportedInterfaces")
    old_urls, new_urls = _destinations(interfaces.old_items), _destinations(interfaces.new_items)
    is_change_of_an_interface = destination(url.old) in old_urls - new_urls
    is_made_to_agree = destination(url.old) not in old_urls and destination(url.new) in old_urls
    if not is_change_of_an_interface and not is_made_to_agree:
        entry = {
            "protocolBinding": _written(comparison.old, "preferredTransport") or terms.JSONRPC,
            "protocolVersion": _written(comparison.old, "protocolVersion") or "0.3",
        }
        touches = _if_it_used_0_3(comparison)
        yield from check_url(url, subject=entries.label(entry), excuses=comparison.excuses, touches=touches)


def _destinations(interfaces: list[Node]) -> set[object]:
    return {entries.url_identity(entry.value) for entry in interfaces}

"""Changes to where calls go."""

from collections.abc import Iterable, Iterator

from cardlint.diff.change import Change, Pair, match
from cardlint.model.wording import quote
from cardlint.spec import mirror
from cardlint.spec.addresses import address
from cardlint.spec.card import Card, Interface
from cardlint.spec.clients import Client

_LIST = ("supportedInterfaces",)


def _place(interface: Interface) -> object:
    """What two spellings of one URL share. After a path, a trailing slash makes another URL."""
    found = address(interface.url)
    if not found:
        return interface.url
    return found.endpoint, found.query, found.has_user, bool(found.path) and interface.url.endswith("/")


def _whole(interface: Interface) -> tuple[object, ...]:
    return interface.binding_version, _place(interface), interface.tenant


def _distinct(card: Card) -> list[Interface]:
    first: dict[object, Interface] = {}
    for interface in card.interfaces:
        first.setdefault(_whole(interface), interface)
    return list(first.values())


def _name(interface: Interface) -> str:
    return f"{quote(str(interface.binding_version))} at {quote(interface.url)}"


def compare_interfaces(pair: Pair, clients: Iterable[Client]) -> Iterator[Change]:
    olds, news = _distinct(pair.old), _distinct(pair.new)
    kept = match(olds, news, _whole, lambda one: (one.binding_version, _place(one)), lambda one: one.binding_version)
    # An interface whose binding or version was faulty has no identity, so it is followed by what else it has.
    faulty = [
        old for old in olds if any(pair.was_faulty((*old.path, k)) for k in ("protocolBinding", "protocolVersion"))
    ]
    was_faulty = set(faulty)
    mended = match(
        faulty, news, _place, lambda one: one.binding_version.binding, lambda one: one.binding_version.version
    )
    for old in sorted(set(olds) - {old for old, _ in mended}):
        message = f"The interface {_name(old)} is removed."
        yield Change(
            "interface-removed",
            str(old.binding_version),
            _LIST,
            old.path,
            message,
            _value(old),
            None,
            old in was_faulty,
        )
    for new in news:
        yield Change(
            "interface-added",
            str(new.binding_version),
            new.path,
            None,
            f"The interface {_name(new)} is added.",
            None,
            _value(new),
        )
    for old, new in mended:
        message = f"The interface {_name(old)} is now {quote(str(new.binding_version))}."
        yield Change(
            "interface-removed",
            str(old.binding_version),
            new.path,
            old.path,
            message,
            str(old.binding_version),
            str(new.binding_version),
            True,
        )
    for old, new in (*kept, *mended):
        yield from _compare_entry(pair, old, new)
    yield from _compare_order(pair, sorted([*kept, *mended]))
    yield from _compare_old_fields(pair)
    for client in clients:
        yield from _compare_client(pair, client)


def _value(interface: Interface) -> dict[str, str]:
    return {key: value for key, value in interface.as_json().items() if key != "index"}


def _compare_entry(pair: Pair, old: Interface, new: Interface) -> Iterator[Change]:
    for key, differs in (("url", _place(old) != _place(new)), ("tenant", old.tenant != new.tenant)):
        if differs:
            before, after, old_path = getattr(old, key), getattr(new, key), (*old.path, key)
            message = f"The {key} of {quote(str(old.binding_version))} changes from {quote(before)} to {quote(after)}."
            kind, was_faulty = f"interface-{key}-changed", pair.was_faulty(old_path)
            yield Change(kind, str(old.binding_version), (*new.path, key), old_path, message, before, after, was_faulty)


def _compare_order(pair: Pair, kept: list[tuple[Interface, Interface]]) -> Iterator[Change]:
    """A client takes the first entry that it speaks, so any entry that overtakes another can move its calls."""
    in_new_order = sorted(kept, key=lambda both: both[1])
    moved = next(((was[0], now[1]) for was, now in zip(kept, in_new_order, strict=True) if was != now), None)
    if kept and in_new_order[0][1].position:
        moved = kept[0][0], pair.new.interfaces[0]
    if moved and (moved[0].position == 0 or moved[1] in {new for _, new in kept}):
        old, new = moved
        message = f"{_name(new)} now comes before {_name(old)}, so a client that speaks both moves to it."
        yield Change("preferred-interface-changed", "", new.path, old.path, message, _value(old), _value(new))


def _compare_old_fields(pair: Pair) -> Iterator[Change]:
    old, new = pair.old, pair.new
    was_served, is_served = old.is_old or old.is_dual, new.is_old or new.is_dual
    if was_served and not (new.lift and mirror.reads_as_old(new.lift)):
        message = 'The 0.3 fields (root "url" and "protocolVersion") are gone, so 0.3 clients cannot read this card.'
        yield Change("legacy-fields-removed", "", (), ("url",), message)
    elif was_served and new.lift and not is_served and (lost := mirror.missing_field(new.lift)):
        message = f"The 0.3 mirror no longer has {quote(lost[-1])}, so 0.3 clients misread this card."
        yield Change("legacy-fields-removed", "", lost, ("url",), message)
    elif is_served and not was_served:
        yield Change("legacy-fields-added", "", ("url",), None, "The card now has the fields that 0.3 clients read.")
    elif not was_served and old.lift and "url" in old.lift.source and not (new.lift and "url" in new.lift.source):
        url = old.lift.source["url"]
        if old.offers_old or all(interface.url != url for interface in old.interfaces):
            yield Change(
                "leftover-removed", "url", (), ("url",), f'The stray root "url", {quote(url)}, is removed.', url
            )


def _compare_client(pair: Pair, client: Client) -> Iterator[Change]:
    old, new = pair.old.select(client.supports), pair.new.select(client.supports)
    start = f"Calls from {client.label}"
    if old and not new:
        message = f"{start} are now held: {pair.new.hold_reason(client.supports)}."
        yield Change("client-held", client.name, _LIST, old.path, message, _value(old))
    elif new and not old:
        yield Change(
            "client-served", client.name, new.path, None, f"{start} now go to {_name(new)}.", None, _value(new)
        )
    elif old and new and _whole(old) != _whole(new):
        tenant = f", with the tenant {quote(new.tenant)}" * (old.tenant != new.tenant)
        message = f"{start} move from {_name(old)} to {_name(new)}{tenant}."
        yield Change("client-moved", client.name, new.path, old.path, message, _value(old), _value(new))

"""Changes to where calls go: the interfaces, their order, and the one that each named client uses."""

from collections.abc import Iterator

from cardlint.diff import interface_entries as entries
from cardlint.diff.change import Change
from cardlint.diff.checks import Result, run_check
from cardlint.diff.clients import ClientTest
from cardlint.diff.comparison import Comparison
from cardlint.diff.excuses import HAD_AN_ERROR, Excuses
from cardlint.diff.fields import Field, differs, frozen, text_of
from cardlint.diff.interface_entries import Selections, binding_and_version, described, label
from cardlint.diff.lists import match_items
from cardlint.diff.matching import match
from cardlint.diff.urls import excuse_for_moving, has_moved
from cardlint.diff.wording import from_and_to
from cardlint.model.guard import peek
from cardlint.model.unknown import Undecided, Unknown, member
from cardlint.model.values import Node
from cardlint.model.wording import quote, some
from cardlint.rules.runner import attempt
from cardlint.spec import terms, versions
from cardlint.spec.clients import Client


def compare_interfaces(comparison: Comparison) -> list[Result]:
    return run_check(_check_interfaces, comparison.root.get("supportedInterfaces"), comparison)


def _check_interfaces(field: Field, comparison: Comparison) -> Iterator[Result]:
    excuses = comparison.excuses
    selections = Selections(field.old_items)
    interfaces = match_items(
        field,
        identity=binding_and_version,
        closer=[entries.whole_identity, lambda entry: (binding_and_version(entry), entries.url_identity(entry))],
        select=entries.distinct,
    )
    faulty = {old.path for old in interfaces.removed if _had_faulty_identity(old, excuses)}
    # An interface whose binding or version means nothing in A2A is followed by what else it has.
    corrected, _, added = match(
        [old for old in interfaces.removed if old.path in faulty or _has_strange_identity(old)],
        interfaces.added,
        by=[
            lambda entry: entries.url_identity(entry.value),
            lambda entry: frozen(binding_and_version(entry.value)[0]),
            lambda entry: frozen(binding_and_version(entry.value)[1]),
        ],
    )
    successors = {old.path: new for old, new in corrected}
    kept = [*interfaces.kept, *(Field.of(old, new) for old, new in corrected)]

    yield from interfaces.uncompared
    for old in interfaces.removed:
        change = _corrected(old, successors[old.path]) if old.path in successors else _removed(old)
        had_an_error = old.path in faulty or _had_no_url(old, excuses)
        yield change._replace(excuse=HAD_AN_ERROR if had_an_error else "", touches=selections.if_it_used(old.path))
    yield from map(_added, added)
    for entry in kept:
        subject, touches = label(entry.old), selections.if_it_used(entry.old_path)
        yield from run_check(check_url, entry.get("url"), subject=subject, excuses=excuses, touches=touches)
        yield from run_check(_check_tenant, entry.get("tenant"), subject=subject, excuses=excuses, touches=touches)
    if not interfaces.uncompared:
        yield from run_check(_check_order, field, kept)
    for client in comparison.clients:
        # Whatever unknown value stops this check has already been reported for its interface.
        changes, _ = attempt(_check_client, field, client)
        yield from changes


def _has_strange_identity(entry: Node) -> bool:
    binding, version = binding_and_version(entry.value)
    is_strange_binding = isinstance(binding, str) and binding not in terms.BINDINGS and ":" not in binding
    return is_strange_binding or (isinstance(version, str) and version not in versions.NAMES)


def _had_faulty_identity(entry: Node, excuses: Excuses) -> bool:
    """In a 0.x card several entries share one version, so an error there counts only if it spoils that version."""
    _, version = binding_and_version(entry.value)
    is_version_usable = isinstance(version, Unknown) or version in versions.NAMES
    if not is_version_usable and excuses.for_value((*entry.path, "protocolVersion")):
        return True
    return bool(excuses.for_value((*entry.path, "protocolBinding")) or excuses.for_interface(entry.path))


def _had_no_url(entry: Node, excuses: Excuses) -> bool:
    """No client could call it. A URL with any other error, such as plain http, may well have had callers."""
    url = peek(entry.value, "url")
    return isinstance(url, str) and not url and bool(excuses.for_value((*entry.path, "url")))


def _removed(old: Node) -> Change:
    return Change(
        kind="interface-removed",
        subject=label(old.value),
        message=f"The interface {described(old.value)} is removed.",
        path=("supportedInterfaces",),
        old_path=old.path,
        old=entries.as_json(old.value),
    )


def _corrected(old: Node, new: Node) -> Change:
    return Change(
        kind="interface-removed",
        subject=label(old.value),
        message=f"The interface {described(old.value)} is now {quote(label(new.value))}.",
        path=new.path,
        old_path=old.path,
        old=label(old.value),
        new=label(new.value),
    )


def _added(new: Node) -> Change:
    return Change(
        kind="interface-added",
        subject=label(new.value),
        message=f"The interface {described(new.value)} is added.",
        path=new.path,
        new=entries.as_json(new.value),
    )


def check_url(url: Field, *, subject: str, excuses: Excuses, touches: ClientTest) -> Iterator[Change]:
    if has_moved(url):
        yield Change(
            kind="interface-url-changed",
            subject=subject,
            message=f"The URL of {quote(subject)} {from_and_to(url.old, url.new)}.",
            path=url.new_path,
            old_path=url.old_path,
            old=text_of(url.old),
            new=text_of(url.new),
            excuse=excuse_for_moving(url, excuses),
            touches=touches,
        )


def _check_tenant(tenant: Field, *, subject: str, excuses: Excuses, touches: ClientTest) -> Iterator[Change]:
    old, new = text_of(tenant.old), text_of(tenant.new)
    if differs(old, new):
        yield Change(
            kind="interface-tenant-changed",
            subject=subject,
            message=f"The tenant of {quote(subject)} {from_and_to(old, new)}.",
            path=tenant.new_path,
            old_path=tenant.old_path,
            old=old,
            new=new,
            excuse=excuses.for_value(tenant.old_path, tenant.new_path),
            touches=touches,
        )


def _check_order(field: Field, kept: list[Field]) -> Iterator[Change]:
    """A client takes the first entry that it speaks, so an entry that overtakes another can move its calls."""
    if not kept:
        return
    old_order = [Node(entry.old, entry.old_path) for entry in sorted(kept, key=lambda entry: entry.old_path)]
    new_order = sorted(kept, key=lambda entry: entry.new_path)
    first = field.new_items[0]
    if first.path != new_order[0].new_path:
        if old_order[0].path == field.old_items[0].path:
            yield _overtaken(old_order[0], by=first)
        return
    for old, entry in zip(old_order, new_order, strict=True):
        if old.path != entry.old_path:
            yield _overtaken(old, by=Node(entry.new, entry.new_path))
            return


def _overtaken(old: Node, *, by: Node) -> Change:
    if isinstance(old.value, Unknown) or isinstance(by.value, Unknown):
        raise Undecided
    return Change(
        kind="preferred-interface-changed",
        message=(
            f"{described(by.value)} now comes before {described(old.value)}, so a client that speaks both moves to it."
        ),
        path=by.path,
        old_path=old.path,
        old=entries.as_json(old.value),
        new=entries.as_json(by.value),
    )


def _check_client(field: Field, client: Client) -> Iterator[Change]:
    old, new = entries.selected(field.old_items, client), entries.selected(field.new_items, client)
    if old and new:
        kind, message = "client-moved", _where_calls_move(Field.of(old, new), client)
    elif old:
        offered = some(dict.fromkeys(label(entry.value) for entry in field.new_items))
        kind = "client-held"
        message = (
            f"There is no compatible interface for {client.label} any more: it speaks "
            f"{some(map(str, client.supports))}, and the card offers {offered}."
        )
    elif new:
        kind, message = "client-served", f"Calls from {client.label} can now go to {described(new.value)}."
    else:
        return
    if message:
        yield Change(
            kind=kind,
            subject=client.name,
            message=message,
            path=new.path if new else field.new_path,
            old_path=old.path if old else None,
            old=entries.as_json(old.value) if old else None,
            new=entries.as_json(new.value) if new else None,
            touches=lambda other: "yes" if other == client else "no",
        )


def _where_calls_move(entry: Field, client: Client) -> str:
    """A sentence, or nothing if they go where they went."""
    new_tenant = text_of(member(entry.new, "tenant"))
    is_same_protocol = label(entry.old) == label(entry.new)
    message = f"Calls from {client.label} move from {described(entry.old)} to {described(entry.new)}"
    if not is_same_protocol or has_moved(entry.get("url")):
        return f"{message}."
    if differs(text_of(member(entry.old, "tenant")), new_tenant):
        return f"{message}, with the tenant {quote(new_tenant)}."
    return ""

"""Changes to the capability flags and to extensions."""

from collections.abc import Hashable, Iterator

from cardlint.diff.change import Change
from cardlint.diff.checks import Result, run_check
from cardlint.diff.clients import ClientTest, if_it_needs
from cardlint.diff.comparison import Comparison
from cardlint.diff.excuses import Excuses
from cardlint.diff.fields import Field, as_written, differs, frozen, is_blank
from cardlint.diff.lists import match_items
from cardlint.diff.wording import check_wording, from_and_to
from cardlint.model.unknown import member
from cardlint.model.values import Json, Node
from cardlint.model.wording import quote
from cardlint.spec import terms

_LONGEST_PARAMS = 80


def compare_capabilities(comparison: Comparison) -> Iterator[Result]:
    capabilities = comparison.root.get("capabilities")
    for flag in terms.CAPABILITIES:
        yield from run_check(_check_flag, capabilities.get(flag), flag=flag, excuses=comparison.excuses)
    yield from run_check(_check_extensions, capabilities.get("extensions"), comparison.excuses)


def _check_flag(field: Field, *, flag: str, excuses: Excuses) -> Iterator[Change]:
    was_offered, is_offered = bool(field.old), bool(field.new)
    if was_offered and not is_offered:
        yield Change(
            kind="capability-removed",
            subject=flag,
            message=f'The capability "{flag}" is no longer offered.',
            path=field.new_path,
            old_path=field.old_path,
            old=True,
            excuse=excuses.for_container(field.old_path, field.new_path),
            touches=if_it_needs(flag),
        )
    elif is_offered and not was_offered:
        message = f'The capability "{flag}" is now offered.'
        yield Change(kind="capability-added", subject=flag, message=message, path=field.new_path, new=True)


def _uri(extension: Json) -> str:
    return str(as_written(member(extension, "uri")))


def _distinct(extensions: list[Node]) -> list[Node]:
    """Of the entries that share a URI, one that is required stands for them all."""
    by_uri: dict[Hashable, Node] = {}
    for extension in extensions:
        uri = member(extension.value, "uri")
        earlier = by_uri.get(frozen(uri))
        if not is_blank(uri) and (earlier is None or member(earlier.value, "required") is not True):
            by_uri[frozen(uri)] = extension
    return list(by_uri.values())


def _check_extensions(field: Field, excuses: Excuses) -> Iterator[Result]:
    extensions = match_items(field, identity=lambda extension: [member(extension, "uri")], select=_distinct)
    yield from extensions.uncompared
    for old in extensions.removed:
        uri = _uri(old.value)
        yield Change(
            kind="extension-removed",
            subject=uri,
            message=f"The extension {quote(uri)} is removed.",
            path=field.new_path,
            old_path=old.path,
            old=uri,
            excuse=excuses.for_value((*old.path, "uri")),
            touches=if_it_needs(uri),
        )
    for new in extensions.added:
        required = Field(old=None, new=new.value, new_path=new.path).get("required")
        yield _added(new, is_required=required.new is True)
        if required.new is not True:
            yield from run_check(_check_required, required, uri=_uri(new.value), excuses=excuses)
    for extension in extensions.kept:
        uri = _uri(extension.old)
        owner = f"the extension {quote(uri)}"
        yield from run_check(_check_required, extension.get("required"), uri=uri, excuses=excuses)
        yield from run_check(_check_params, extension.get("params"), uri=uri)
        yield from run_check(check_wording, extension.get("description"), subject=uri, owner=owner)


def _unless_it_needs(uri: str) -> ClientTest:
    """A client that already needs an extension supports it."""
    return lambda client: "no" if uri in client.needs else "yes"


def _added(extension: Node, *, is_required: bool) -> Change:
    uri = _uri(extension.value)
    message = f"The extension {quote(uri)} is added."
    change = Change(kind="extension-added", subject=uri, message=message, path=extension.path, new=uri)
    if not is_required:
        return change
    message = f"The extension {quote(uri)} is added, and every client must support it."
    return change._replace(kind="extension-required", message=message, touches=_unless_it_needs(uri))


def _check_required(field: Field, *, uri: str, excuses: Excuses) -> Iterator[Change]:
    was_required, is_required = bool(field.old), bool(field.new)
    if is_required and not was_required:
        yield Change(
            kind="extension-required",
            subject=uri,
            message=f"Every client must now support the extension {quote(uri)}.",
            path=field.new_path,
            old_path=field.old_path,
            new=True,
            excuse=excuses.for_value(field.old_path, field.new_path),
            touches=_unless_it_needs(uri),
        )
    elif was_required and not is_required:
        yield Change(
            kind="extension-optional",
            subject=uri,
            message=f"The extension {quote(uri)} is no longer required.",
            path=field.new_path,
            old_path=field.old_path,
            old=True,
        )


def _check_params(field: Field, *, uri: str) -> Iterator[Change]:
    old = {} if field.old is None else field.old
    new = {} if field.new is None else field.new
    if differs(old, new):
        what = from_and_to(field.old, field.new, limit=_LONGEST_PARAMS)
        yield Change(
            kind="extension-params-changed",
            subject=uri,
            message=f'"params" of the extension {quote(uri)} {what}.',
            path=field.new_path,
            old_path=field.old_path,
            old=old,
            new=new,
            touches=if_it_needs(uri),
        )

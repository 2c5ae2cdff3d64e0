"""The requests of a .http or .rest file."""

import re
from functools import partial

from cardlint.model.traffic import Exchange, Side
from cardlint.model.values import MISSING, Node
from cardlint.readers.traffic.calls import could_be_call
from cardlint.readers.traffic.recording import Layout
from cardlint.readers.traffic.sides import SideReader
from cardlint.syntax.http.request import Body
from cardlint.syntax.http.syntax import HttpSyntax
from cardlint.syntax.http.variables import REFERENCE
from cardlint.syntax.json.parse import parse


def layout(syntax: HttpSyntax) -> Layout:
    return Layout(entries=(), read_entry=partial(_read_entry, syntax), is_editable=False)


def variables(syntax: HttpSyntax) -> list[tuple[str, Node]]:
    return [(item.name, Node(item.value, (index, item.name))) for index, item in syntax.items.definitions.items()]


def _read_entry(syntax: HttpSyntax, entry: Node, reader: SideReader) -> Exchange | None:
    index = int(entry.path[0])
    if index in syntax.items.definitions:
        return None
    written = syntax.request(index)
    request = Side(
        entry.path,
        method=entry.get("method"),
        url=entry.get("url"),
        headers=[(name.lower(), Node(value, (index, "headers", name))) for name, value, _ in written.headers],
        headers_path=(index, "headers"),
    )
    if written.url.value.startswith("/") and (host := request.header("host")):
        request = request._replace(url=Node(f"https://{host.value}{written.url.value}", (index, "url")))
    reason = _why_unreadable(written.body)
    if reason:
        request = reader.with_unread_body(request, (index, "body"), reason)
    else:
        request = reader.with_body(request, entry.get("body"))
    return Exchange(request) if could_be_call(request) else None


def _why_unreadable(body: Body) -> str | None:
    if body.text.startswith("<") and re.match(r"<(?:@\w*)?\s", body.text):
        return "This body is in another file, so it was not checked as a part of this request."
    if body.unquoted_unknowns and (re.fullmatch(f'"{REFERENCE}"', body.text.strip()) or _breaks_at_unknown(body)):
        return (
            "This body is not JSON without the value of a variable that this file does not define, so it was not "
            "checked. Give the variable a value under [vars] in the config."
        )
    return None


def _breaks_at_unknown(body: Body) -> bool:
    """Whether the JSON goes wrong at an unresolved variable, or right after one. An error elsewhere is the author's."""
    value, errors = parse(body.text)
    if value is not MISSING:
        return False
    offset = errors[0].offset or 0
    nearest_end = max((end for start, end in body.unquoted_unknowns if start <= offset), default=None)
    return nearest_end is not None and not body.text[nearest_end:offset].strip()

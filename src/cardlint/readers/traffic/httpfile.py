""".http files, as the REST Client, JetBrains and Visual Studio tools write them.

The document's tree is an array with one {method, url, headers, body} for each request and one {name: value}
for each variable.
"""

import re
from collections.abc import Iterator

from cardlint.model.traffic import Exchange, Side
from cardlint.model.values import Json, Node, Path
from cardlint.readers.draft import Draft
from cardlint.readers.traffic.bodies import read_body
from cardlint.readers.traffic.calls import could_be_call
from cardlint.readers.traffic.streams import lines
from cardlint.syntax.json.locate import Span, stitched

Line = tuple[int, str]

_REQUEST = re.compile(r"\s*+(?:(GET|POST|PUT|PATCH|DELETE|HEAD|OPTIONS|GRPC)\s++|(?=https?://|\{\{))(\S.*)", re.I)
_HEADER = re.compile(r"\s*+([\w!$%&'*+.^`|~-]++)\s*+:\s*+(.*)")
_VARIABLE = re.compile(r"\s*+@([^\s=]++)\s*+=\s*+(.*)")
_REFERENCE = r"\{\{\s*+([^{}\r\n]{1,200})\}\}"
_AFTER_BODY = re.compile(r">>?!?\s|<>\s|HTTP/[0-9]|\?\?\s")  # A script, a saved response or an assertion.
_LONGEST_VALUE = 100_000  # A variable that grows past this, by repeating others, is left unresolved.


def _is_comment(line: str) -> bool:
    return line.lstrip().startswith(("#", "//"))


class _Reader:
    def __init__(self, document: Draft) -> None:
        self.document = document
        self.tree: list[Json] = []
        self.spans: dict[Path, Span] = {}
        self.definitions: list[tuple[str, Node]] = []
        self.allowance = 10 * len(document.text) + _LONGEST_VALUE
        # A variable may be used above its definition; a later definition holds from there on.
        found = [match for _, line in lines(document.text) if (match := _VARIABLE.fullmatch(line))]
        self.variables = {match[1]: match[2].strip() for match in reversed(found)}
        self.resolved: dict[str, str | None] = {}

    def value_of(self, name: str, depth: int = 0) -> str | None:
        if name not in self.resolved and name in self.variables and depth < 20:
            self.resolved[name] = None
            value = self.fill(self.variables[name], depth + 1)
            self.resolved[name] = value if len(value) <= _LONGEST_VALUE else None
        found = self.resolved.get(name)
        self.allowance -= len(found or "")
        return found if self.allowance > 0 else None

    def fill(self, text: str, depth: int = 0) -> str:
        def replace(match: re.Match[str]) -> str:
            value = self.value_of(match[1].strip(), depth)
            return match[0] if value is None else value

        return re.sub(_REFERENCE, replace, text)

    def place(self, path: Path, offset: int, match: re.Match[str], key: int, value: int) -> None:
        start, end = match.span(key) if match[key] else match.span(value)
        self.spans[path] = Span(offset + start, offset + end, offset + match.start(value))

    def define(self, offset: int, line: str) -> bool:
        match = _VARIABLE.fullmatch(line)
        if match:
            name, value, path = match[1], match[2].strip(), (len(self.tree), match[1])
            if self.variables[name] != value:
                self.variables[name], self.resolved = value, {}
            self.tree.append({name: value})
            self.definitions.append((name, Node(value, path)))
            self.place(path, offset, match, 1, 2)
        return match is not None

    def request(self, block: list[Line]) -> Side | None:
        rest = iter(block)
        for offset, line in rest:
            if not _is_comment(line) and not self.define(offset, line) and (match := _REQUEST.fullmatch(line)):
                return self.read_request(offset, match, rest)
        return None

    def read_request(self, offset: int, match: re.Match[str], rest: Iterator[Line]) -> Side:
        path, url = (len(self.tree),), re.sub(r"\sHTTP/[0-9.]+$", "", match[2].rstrip()).rstrip()
        entry: Json = {"method": (match[1] or "GET").upper(), "headers": {}, "body": ""}
        self.tree.append(entry)
        at: Path
        for at, key in ((path, 1), ((*path, "method"), 1), ((*path, "url"), 2)):
            self.place(at, offset, match, key, key if match[key] else 2)
        headers, body = [], []
        for start, line in rest:
            if header := _HEADER.fullmatch(line):
                at = (*path, "headers", header[1])
                entry["headers"][header[1]] = value = self.fill(header[2].strip())
                headers.append((header[1].lower(), Node(value, at)))
                self.place(at, start, header, 1, 2)
            elif line.lstrip().startswith(("?", "&")):
                url += line.strip()
            elif not _is_comment(line):
                body.append((start, line))  # The blank line, or the body's first where that is left out.
                break
        entry["url"] = url = self.fill(url)
        if url.startswith("/") and (host := dict(headers).get("host")):
            entry["url"] = f"https://{host.value}{url}"
        node = Node(entry, path)
        side = Side(
            path, method=node.get("method"), url=node.get("url"), headers=headers, headers_path=(*path, "headers")
        )
        text, joints = self.body([*body, *rest])
        if text.lstrip().startswith("<") or re.fullmatch(_REFERENCE, text.strip()):
            return side  # The body is in another file, or in a variable that is not known here.
        entry["body"] = text
        return read_body(self.document, side, node.get("body"), lambda: stitched(joints))

    def body(self, block: list[Line]) -> tuple[str, list[tuple[int, int]]]:
        """The body with its variables filled in, and where each piece of it comes from."""
        pieces: list[tuple[int, str]] = []
        for offset, line in block:
            if _AFTER_BODY.match(line):
                break
            if _is_comment(line) or self.define(offset, line):
                continue
            done, in_string = 0, False
            for token in re.finditer(rf'{_REFERENCE}|\\.|"', line) if "{{" in line else ():
                in_string ^= token[0] == '"'
                if token[1]:
                    value = self.fill(token[0])
                    # What stays unknown becomes a string, which parses and which no rule judges.
                    value = value if not re.search(_REFERENCE, value) else "{{?}}" if in_string else '"{{?}}"'
                    pieces += [(offset + done, line[done : token.start()]), (offset + token.start(), value)]
                    done = token.end()
            pieces.append((offset + done, line[done:] + "\n"))
        joints, length = [], 0
        for offset, piece in pieces:
            joints.append((length, offset))
            length += len(piece)
        text = "".join(piece for _, piece in pieces)
        return ("" if text.strip() == '"{{?}}"' else text), joints

    def locate(self, path: Path) -> Span:
        known = next((path[:n] for n in range(len(path), 0, -1) if path[:n] in self.spans), None)
        return self.spans[known]._replace(exact=known == path) if known else Span(0, 0, 0, exact=False)


def read_http_file(document: Draft) -> list[Exchange]:
    reader = _Reader(document)
    document.value, document.variables, document.mounts[()] = reader.tree, reader.definitions, reader.locate
    blocks: list[list[Line]] = [[]]
    for offset, line in lines(document.text):
        if line.lstrip().startswith("###"):
            blocks.append([])
        else:
            blocks[-1].append((offset, line))
    exchanges = []
    for block in blocks:
        known = len(document.faults)
        request = reader.request(block)
        if request and could_be_call(request):
            exchanges.append(Exchange(request))
        else:
            del document.faults[known:]
    return exchanges

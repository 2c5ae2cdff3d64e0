"""Reads the fixtures that are neither JSON nor YAML: JSON Lines, Server-Sent Events and .http files."""

from cardlint.model.document import Reading, ReadOptions
from cardlint.readers.traffic.fixture import read_recording, read_values
from cardlint.readers.traffic.formats import http_file
from cardlint.syntax.http.syntax import parse_http
from cardlint.syntax.limits import SizeBudget
from cardlint.syntax.sse import parse_sse
from cardlint.syntax.streams import parse_json_lines


def read_json_lines(name: str, text: str, options: ReadOptions) -> Reading:
    syntax, errors = parse_json_lines(text)
    return read_values(name, syntax, errors, is_stream=False)


def read_sse(name: str, text: str, options: ReadOptions) -> Reading:
    syntax, errors = parse_sse(text, must_end_with_blank_line=False)
    return read_values(name, syntax, errors, is_stream=True)


def read_http(name: str, text: str, options: ReadOptions) -> Reading:
    budget = SizeBudget(used=len(text))
    syntax = parse_http(text, budget, variables=options.variables)
    reading = read_recording(name, syntax, errors=[], layout=http_file.layout(syntax), budget=budget)
    variables = http_file.variables(syntax)
    return Reading([document._replace(variables=variables) for document in reading.documents])

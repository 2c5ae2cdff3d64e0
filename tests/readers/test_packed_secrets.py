"""A secret inside a packed body is reported, and no report shows it or the text that it is packed in."""

import base64
import gzip
import json
import zlib

import pytest

from cardlint.reports.formats import FORMATS
from fixture_forms import REQUEST, cassette, har, har_entry, nock, sse
from kit import CARD, card, message, result

TOKEN = "ghp_" + "u8Jq2LmZ0xVb7RkT4nWc9YdE1sHa6FgP3oKi"
BODY = sse([result({"message": message({"role": "ROLE_AGENT", "parts/0/text": f"Use {TOKEN} now", "oops": 1})})])
PLAIN = BODY.encode()
GZIPPED = gzip.compress(PLAIN, mtime=0)
DEFLATED = zlib.compress(PLAIN)
CUT_OFF = PLAIN[:-6]


def in_base64(data):
    return base64.b64encode(data).decode()


def on_one_line(source):
    return json.dumps(json.loads(source))


def packed_as(coding):
    return {"Content-Type": "text/event-stream", "Content-Encoding": coding}


FILES = {
    "base64.har": (har(har_entry(PLAIN)), in_base64(PLAIN)),
    "gzip.har": (har(har_entry(GZIPPED)), in_base64(GZIPPED)),
    "deflate.har": (har(har_entry(DEFLATED, headers=packed_as("deflate"))), in_base64(DEFLATED)),
    "one-line.har": (on_one_line(har(har_entry(PLAIN, request=REQUEST | {"oops": 1}))), in_base64(PLAIN)),
    "cut-off.har": (har(har_entry(CUT_OFF)), in_base64(CUT_OFF)),
    "not-utf-8.har": (har(har_entry(PLAIN + b"\xff")), in_base64(PLAIN)),
    "base64.yaml": (cassette(body=PLAIN), in_base64(PLAIN)),
    "gzip.yaml": (cassette(body=GZIPPED), in_base64(GZIPPED)),
    "gzip.json": (nock(response=[GZIPPED.hex()], rawHeaders=packed_as("gzip")), GZIPPED.hex()),
    "hex.json": (nock(response=PLAIN.hex(), responseIsBinary=True), PLAIN.hex()),
}


def pieces_of(text):
    return {text[start : start + 12] for start in range(len(text) - 12)}


@pytest.mark.parametrize("name", FILES)
def test_no_report_shows_a_packed_secret(project, name):
    content, packed = FILES[name]
    project.write({CARD: card(), name: content})
    rules = [finding["rule"] for finding in project.findings()]
    assert "secret" in rules or name in ("cut-off.har", "not-utf-8.har")
    for form in FORMATS:
        outcome = project.run("check", "--format", form)
        assert name in outcome.out
        printed = outcome.out + outcome.err
        assert [piece for piece in pieces_of(TOKEN) | pieces_of(packed) if piece in printed] == [], printed


def test_a_packed_secret_of_another_service_is_not_shown_beside_a_finding(project):
    packed = in_base64(json.dumps({"access_token": TOKEN}).encode())
    login = {
        "request": {"url": "https://login.example/"},
        "response": {"content": {"encoding": "base64", "text": packed}},
    }
    faulty = har_entry(sse(), url="https://tides.example.com/elsewhere")
    project.write({CARD: card(), "a.har": on_one_line(har(login, faulty))})
    printed = project.run("check").out
    assert "a.har:1:" in printed
    assert [piece for piece in pieces_of(packed) if piece in printed] == []

"""Every form of fixture gives the same findings, each at its own line of the file."""

import gzip
import sys
import zlib

import pytest

from fixture_forms import (
    EVENTS,
    FORMS,
    HTTP,
    REQUEST,
    SAVED,
    STREAM_HEADERS,
    cassette,
    har,
    har_entry,
    json_lines,
    line,
    nock,
    sse,
)
from kit import CARD, URL, call, card, message, position, result, rpc, task, text

LATE = sse([*EVENTS, EVENTS[1]]).encode()
BROTLI = b"\x1b\x7a\x00\x40\x9c\x07\x76\x2c\xc7\x2a"


@pytest.fixture
def check(project):
    """The rule and the message of each finding in one fixture beside a correct card, notes included."""

    def run(name, content):
        findings = project.write({CARD: card(), name: content}).findings("check", name)
        return [(finding["rule"], finding["message"]) for finding in findings]

    return run


def rules(findings):
    return [rule for rule, _ in findings]


@pytest.mark.parametrize("name", FORMS)
@pytest.mark.parametrize("save", SAVED)
def test_a_correct_fixture_is_clean_and_a_typo_is_placed(project, name, save):
    source = FORMS[name]
    report = project.write({CARD: card(), name: SAVED[save](source)}).report("check", name)["reports"][0]
    assert (report["document"], report["findings"]) == ("traffic", [])

    right = "messageId" if name.endswith((".http", ".rest")) else "taskId"
    (finding,) = project.write({name: SAVED[save](source.replace(right, right.replace("I", "_i"), 1))}).findings()
    row, column = position(source, right)
    assert (finding["rule"], finding["line"]) == ("camel-case", row)
    assert 1 <= column - finding["column"] <= 2  # At the key's quote, or the backslash before it.


@pytest.mark.parametrize("name", FORMS)
def test_a_fixture_in_utf_16_gets_one_error(check, name):
    ((rule, words),) = check(name, FORMS[name].encode("utf-16"))
    assert (rule, "UTF-16" in words) == ("invalid-encoding", True)


def raw_deflate(data):
    return zlib.compress(data)[2:-4]


@pytest.mark.parametrize(
    ("coding", "pack"),
    [("", bytes), ("gzip", gzip.compress), ("deflate", zlib.compress), ("deflate", raw_deflate), ("br", bytes)],
)
def test_packed_bodies_are_read(check, coding, pack):
    headers = STREAM_HEADERS | {"Content-Encoding": coding}
    assert rules(check("a.har", har(har_entry(pack(LATE), headers=headers)))) == ["terminal-state"]
    assert rules(check("a.yaml", cassette(body=pack(LATE), headers=headers))) == ["terminal-state"]
    chunks = [pack(LATE)[:9].hex(), pack(LATE)[9:].hex()]
    assert rules(check("a.json", nock(response=chunks, rawHeaders=headers))) == ["terminal-state"]


def test_a_brotli_body_is_a_note(project):
    content = cassette(body=BROTLI, headers=STREAM_HEADERS | {"Content-Encoding": "br"})
    (report,) = project.write({CARD: card(), "a.yaml": content}).report("check", "a.yaml")["reports"]
    assert [(finding["rule"], finding["level"]) for finding in report["findings"]] == [("not-checked", "note")]
    assert report["parse"]


def test_a_zstd_body_is_read_where_python_can_unpack_it(check):
    # One frame with one block that is stored as it is.
    frame = (
        b"\x28\xb5\x2f\xfd\xa0" + len(LATE).to_bytes(4, "little") + (len(LATE) << 3 | 1).to_bytes(3, "little") + LATE
    )
    found = check("a.har", har(har_entry(frame, headers=STREAM_HEADERS | {"Content-Encoding": "zstd"})))
    assert rules(found) == ["terminal-state" if sys.version_info >= (3, 14) else "not-checked"]


@pytest.mark.parametrize(
    "body",
    [
        "\ufeff" + sse(),
        sse().replace(": ping", "event: ping\ndata: keep-alive"),
        sse() + 'event: Heart-Beat\ndata: {"time": 1}',
        sse() + "data:\n\ndata: [DONE]",
        sse().replace("event: message", "id: 7\nretry: 500\nx-trace: on"),
        sse().replace("\n", "\r"),
    ],
)
def test_what_clients_pass_over_in_a_stream_is_no_finding(check, body):
    assert check("a.har", har(har_entry(body))) == []
    assert check("a.sse", body) == []


@pytest.mark.parametrize("field", ["Data: ", "data : ", " data: ", "data ", "dta: ", ""])
def test_data_that_clients_would_not_read_is_one_error_on_its_line(project, field):
    before, _, after = sse().rpartition("data: ")
    (finding,) = project.write({CARD: card(), "a.sse": before + field + after}).findings()
    assert (finding["rule"], finding["line"]) == ("invalid-fixture", before.count("\n") + 1)


def test_only_a_recorded_stream_must_end_with_a_blank_line(check):
    ((rule, words),) = check("a.har", har(har_entry(sse()[:-1])))
    assert (rule, "blank line" in words) == ("invalid-fixture", True)
    assert rules(check("a.har", har(har_entry(sse()[:-9])))) == ["invalid-json"]
    assert check("a.sse", sse().strip()) == []


@pytest.mark.parametrize("media_type", ["application/x-ndjson", "text/event-stream"])
def test_a_stream_sent_as_json_lines_is_one_error(check, media_type):
    ((_, words),) = check("a.har", har(har_entry(json_lines(EVENTS), headers={"Content-Type": media_type})))
    assert "text/event-stream" in words


@pytest.mark.parametrize(
    ("name", "source", "at", "says"),
    [
        ("a.sse", sse().replace("\n\nevent: message\n", "\n", 2), None, "blank line"),
        ("a.sse", "data: " + text(EVENTS[0]), '"jsonrpc"', "data: "),
        ("a.jsonl", FORMS["log.jsonl"] + "{broken\n", "broken", "double quotes"),
        ("a.jsonl", text(EVENTS), "[", "rename the file"),
        ("a.json", f"```json\n{text(rpc())}```", "```", "code fence"),
        ("a.http", HTTP.replace('"2.0",', '"2.0",,'), '"2.0"', "double quotes"),
        ("a.har", har(har_entry(line(EVENTS[0])[:-1])), "SUBMITTED", "ends too early"),
        ("a.har", har(har_entry(gzip.compress(LATE)[:-20])), "H4sI", "not UTF-8 text"),
        ("a.yaml", cassette() + "version: [\n}", None, "not valid YAML"),
        ("a.json", text(call(rpc()) | {"response": "ok"}), '"response"', "A response is an object"),
        ("a.json", text(call(rpc(), headers="A2A-Version: 1.0")), '"headers"', "Headers are an object"),
    ],
    ids=lambda value: str(value)[:12],
)
def test_a_broken_fixture_names_its_cause(project, name, source, at, says):
    (finding,) = [one for one in project.write({CARD: card(), name: source}).findings() if one["layer"] == "parse"]
    assert says in finding["message"]
    assert at is None or finding["line"] == position(source, at)[0]


def test_what_is_wrong_with_another_services_traffic_is_not_reported(check):
    other = {"request": {"method": "GET", "url": "https://todo.example/tasks/1"}}
    other["response"] = {"status": 200, "content": {"text": '{"title": '}}
    assert check("a.har", har(har_entry(sse()), other)) == []


EXCHANGE = text(call(rpc(), result({"task": task()})))


@pytest.mark.parametrize(
    ("right", "wrong"),
    [
        ("request", "reqest"),
        ("response", "Response"),
        ("response", "reply"),
        ("headers", "header"),
        ("url", "uri"),
        ("body", "json"),
        ("status", "statusCode"),
    ],
)
def test_a_misspelt_key_of_an_exchange_file_is_one_error(check, right, wrong):
    found = check("a.json", EXCHANGE.replace(f'"{right}"', f'"{wrong}"', 1))
    assert found == [("invalid-fixture", f'An exchange file has no key "{wrong}". Write "{right}".')]


def test_other_keys_of_an_exchange_file_are_the_users_own(check):
    assert check("a.json", call(rpc()) | {"name": "send", "responseTime": 12, "comment": {"by": "me"}}) == []


SEND = {"method": "POST", "url": "/a2a/message:send"}


@pytest.mark.parametrize(
    "content",
    [
        {"request": SEND | {"headers": {"A2A-Version": {"equalTo": "1.0"}}}, "response": {"status": 200}},
        {"request": SEND, "response": {"status": 200, "jsonBody": {"task": task()}}},
        {"request": {"urlPath": "/a2a", "bodyPatterns": [{"equalToJson": REQUEST}]}, "response": {"body": sse()}},
        {"level": 30, "req": SEND, "res": {"statusCode": 200}},
        {"requestBody": {"example": REQUEST}, "responses": {}},
        {"interactions": [{"request": {"method": "POST", "path": "/a2a", "body": REQUEST}, "response": {}}]},
    ],
)
def test_stubs_logs_and_contracts_of_other_tools_are_not_ours(project, content):
    report = project.write({CARD: card(), "stub.json": content}).report()
    assert [one["target"] for one in report["reports"]] == [CARD]


def test_fix_edits_a_fixtures_own_json_and_not_the_json_in_its_strings(project):
    request = rpc(params={"message": message({"context_id": "c-1"})})
    files = {"own.json": text(call(request)), "string.json": text(call(line(request), url=URL))}
    project.write({CARD: card(), **files}).run("check", "--fix")
    assert project.read("own.json") == files["own.json"].replace("context_id", "contextId")
    assert project.read("string.json") == files["string.json"]


def test_a_yaml_tag_builds_nothing(project):
    tagged = "made: !!python/object/apply:os.mkdir [made]\n" + cassette()
    assert [one["findings"] for one in project.write({CARD: card(), "a.yaml": tagged}).report()["reports"]] == [[], []]
    assert not (project.folder / "made").exists()

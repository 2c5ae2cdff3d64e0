"""Every fixture form gives the same findings, each at its own line of the file."""

import base64
import gzip
import json
import re

import pytest
import yaml
from hypothesis import given
from hypothesis import strategies as st

import cardlint
from kit import CARD, URL, call, card, message, position, result, rpc, task, text, update
from strategies import damaged, mangled

HEADERS = {"A2A-Version": "1.0", "Content-Type": "application/json"}
REQUEST = rpc("SendStreamingMessage", {"message": message({"parts/0/text": '물때 🌊 "now"\u2028'})})
EVENTS = [result(event) for event in ({"task": task("SUBMITTED")}, update("WORKING"), update("COMPLETED"))]


def line(value):
    return json.dumps(value, ensure_ascii=False)


def sse(events=EVENTS):
    return ": ping\n\n" + "".join(f"event: message\ndata: {line(event)}\n\n" for event in events)


def har(**content):
    request = {"method": "POST", "url": URL, "headers": [{"name": k, "value": v} for k, v in HEADERS.items()]}
    mcp = {**request, "headers": [], "postData": {"text": line(rpc("tools/list", {}))}}
    ours = {
        "request": {**request, "postData": {"text": line(REQUEST)}},
        "response": {"status": 200, "content": content or {"text": sse()}},
    }
    return text({"log": {"entries": [{"request": mcp}, ours, {"request": {"url": "https://a.example/x.png"}}]}})


def cassette(style=None, body=None):
    request = {"method": "POST", "uri": URL, "headers": {k: [v] for k, v in HEADERS.items()}, "body": line(REQUEST)}
    response = {"status": {"code": 200}, "body": {"string": body or sse()}}
    content = {"interactions": [{"request": request, "response": response}], "version": 1}
    return yaml.safe_dump(content, default_style=style, allow_unicode=style != '"', width=60)


HTTP = f"""@host = https://tides.example.com
@who = ROLE_USER

### Health
GET {{{{host}}}}/health

### Send
# @name send
POST {{{{host}}}}/a2a HTTP/1.1
// The version decides how the body is read.
A2A-Version: 1.0
Authorization: Bearer {{{{token}}}}

{text(REQUEST).replace('"m-1"', '"{{$guid}}"').replace(": 7", ": {{$randomInt}}")}
> {{% client.log("done") %}}
"""
FORMS = {
    "exchange.json": text(call(REQUEST) | {"response": {"status": 200, "events": EVENTS}}),
    "pair.json": text({"request": REQUEST, "response": EVENTS}),
    "events.json": text(EVENTS),
    "log.jsonl": "".join(line(one) + "\n" for one in (REQUEST, *EVENTS)),
    "stream.sse": sse(),
    "folded.sse": "".join("data: " + text(event).strip().replace("\n", "\ndata: ") + "\n\n" for event in EVENTS),
    "calls.har": har(),
    "calls.yaml": cassette(),
    "quoted.yaml": cassette('"'),
    "block.yml": cassette("|").replace("!!int |-\n        200", "200"),
    "cassette.json": text(yaml.safe_load(cassette())),
    "calls.http": HTTP,
    "tight.http": HTTP.replace("}}\n\n{", "}}\n{"),
}
SAVED = {"plain": str, "bom": lambda s: "\ufeff" + s, "crlf": lambda s: s.replace("\n", "\r\n")}


@pytest.mark.parametrize("name", FORMS)
@pytest.mark.parametrize("save", SAVED)
def test_a_right_fixture_is_clean_and_a_slip_is_placed(project, name, save):
    source = FORMS[name]
    report = project.write({CARD: card(), name: SAVED[save](source)}).report("check", name)["reports"][0]
    assert (report["document"], report["findings"]) == ("traffic", [])

    right = "messageId" if name.endswith(".http") else "taskId"
    (finding,) = project.write({name: SAVED[save](source.replace(right, right.replace("I", "_i"), 1))}).findings()
    row, column = position(source, right)
    assert (finding["rule"], finding["line"]) == ("camel-case", row)
    assert 1 <= column - finding["column"] <= 2  # At the key's quote, or the backslash before it.


def test_packed_bodies_are_read(project):
    data = sse([*EVENTS, EVENTS[1]]).encode()
    files = {
        "a.har": har(text=base64.b64encode(data).decode(), encoding="base64"),
        "b.yaml": cassette(body=gzip.compress(data)),
    }
    assert [finding["rule"] for finding in project.write({CARD: card(), **files}).findings()] == ["terminal-state"] * 2


@pytest.mark.parametrize(
    ("name", "source", "at", "says"),
    [
        ("a.sse", sse().replace("\n\nevent: message\n", "\n", 2), None, "blank line"),
        ("a.sse", sse() + '{"lost": 1}\n', '{"lost"', "data: "),
        ("a.jsonl", FORMS["log.jsonl"] + "{broken\n", "broken", "double quotes"),
        ("a.jsonl", text(EVENTS), "[", "rename the file"),
        ("a.json", f"```json\n{text(rpc())}```", "```", "code fence"),
        ("a.http", HTTP.replace('"2.0",', '"2.0",,'), '"2.0"', "double quotes"),
        ("a.har", har(text=line(EVENTS[0])[:-1]), '"content"', "ends too early"),
        ("a.yaml", cassette() + "version: [\n}", None, "not valid YAML"),
        ("a.json", text(call(rpc()) | {"response": "ok"}), '"response"', "A response is an object"),
        ("a.json", text(call(rpc(), headers="A2A-Version: 1.0")), '"headers"', "Headers are an object"),
    ],
)
def test_a_broken_fixture_names_its_cause(project, name, source, at, says):
    finding = next(one for one in project.write({CARD: card(), name: source}).findings() if one["layer"] == "parse")
    assert says in finding["message"]
    assert at is None or 0 <= finding["line"] - position(source, at)[0] <= (name == "a.har")


def test_a_variable_that_is_known_is_judged_and_one_that_is_not_is_not(project):
    source = HTTP.replace('"ROLE_USER"', '"{{who}}"')
    assert project.write({CARD: card(), "a.http": source}).found() == []
    assert project.write({"a.http": source.replace("@who = ROLE_USER", "")}).found() == []
    (finding,) = project.write({"a.http": source.replace("ROLE_USER", "user")}).findings()
    assert (finding["rule"], finding["line"]) == ("enum-name", position(source, '"role"')[0])


def test_a_host_header_completes_a_path(project):
    source = HTTP.replace("{{host}}/a2a HTTP/1.1", "/a2a HTTP/1.1\nHost: tides.example.com")
    assert project.write({CARD: card(), "a.http": source}).findings() == []
    assert [one["rule"] for one in project.write({"a.http": source.replace("tides.", "x.")}).findings()] == [
        "not-checked"
    ]


def test_variables_that_multiply_end_quickly(project):
    chain = "".join(f"@v{n} = " + f"{{{{v{n + 1}}}}}" * 10 + "\n" for n in range(30))
    assert project.write({CARD: card(), "a.http": chain + HTTP.replace("{{token}}", "{{v0}}")}).found() == []


def test_yaml_aliases_that_multiply_are_refused(project):
    bomb = "a0: &a0 [x]\n" + "".join(f"a{n}: &a{n} [{f'*a{n - 1},' * 9}]\n" for n in range(1, 30))
    assert project.write({"a.yaml": bomb + cassette()}).found() == ["limit-exceeded"]


def test_a_yaml_tag_builds_nothing(project):
    tagged = "made: !!python/object/apply:os.mkdir [made]\n" + cassette()
    assert project.write({CARD: card(), "a.yaml": tagged}).found() == []
    assert not (project.folder / "made").exists()


@pytest.fixture(scope="module")
def own_card(tmp_path_factory):
    (path := tmp_path_factory.mktemp("card") / CARD).write_text(text(card()))
    return path


def assert_placed(source, name, own_card):
    try:
        findings = cardlint.check(source, name=name, card=own_card).findings
    except cardlint.UsageError as error:
        assert "not an Agent Card or A2A traffic" in str(error)
        return
    rows = re.split(r"\r\n|\r|\n", source)
    for finding in findings:
        assert finding.line <= len(rows)
        assert finding.column <= len(rows[finding.line - 1]) + 1
        if finding.rule == "unknown-key" and (key := finding.path.rpartition("/")[2]).isalpha() and key.isascii():
            rest = "\n".join(rows[finding.line - 1 :])[finding.column - 1 :]
            assert re.sub(r"\\\n\s*", "", rest).lstrip('\\"').startswith(key) or "{{" in source  # YAML may fold a key.


@pytest.mark.parametrize("name", FORMS)
@given(data=st.data())
def test_mangled_text_never_crashes_and_is_placed_in_the_file(own_card, name, data):
    assert_placed(data.draw(mangled(FORMS[name])), name, own_card)


REST = call({"message": message()}, {"task": task()}, f"{URL}/message:send")
ERROR = call(
    None, {"error": {"code": 404, "message": "No", "details": []}}, f"{URL}/tasks/1?historyLength=1", "GET", 404
)
OLD = rpc("message/send", {"message": message({"kind": "message", "role": "user", "parts/0/kind": "text"})})


@given(damaged(*(json.loads(FORMS[name]) for name in FORMS if name.endswith((".json", ".har"))), [REST, ERROR], OLD))
def test_damaged_values_never_crash(own_card, content):
    assert_placed(text(content), "a.json", own_card)
    assert "\x1b" not in repr(cardlint.check(text(content), name="a.json", protocol="0.3"))

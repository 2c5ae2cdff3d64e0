"""One streamed call, written in each form that a fixture may have."""

import base64
import json

import yaml

from kit import URL, call, message, result, rpc, task, text, update

HEADERS = {"A2A-Version": "1.0", "Content-Type": "application/json"}
STREAM_HEADERS = {"Content-Type": "text/event-stream"}
REQUEST = rpc("SendStreamingMessage", {"message": message({"parts/0/text": '물때 🌊 "now"\u2028'})})
EVENTS = [result(event) for event in ({"task": task("SUBMITTED")}, update("WORKING"), update("COMPLETED"))]


def line(value):
    return json.dumps(value, ensure_ascii=False)


def json_lines(values):
    return "".join(line(value) + "\n" for value in values)


def sse(events=EVENTS):
    return ": ping\n\n" + "".join(f"event: message\ndata: {line(event)}\n\n" for event in events)


def har_entry(body, *, request=REQUEST, url=URL, headers=STREAM_HEADERS):
    """A body that is bytes is kept in base64."""

    def listed(pairs):
        return [{"name": name, "value": value} for name, value in pairs.items()]

    content = {"text": body}
    if isinstance(body, bytes):
        content = {"text": base64.b64encode(body).decode(), "encoding": "base64"}
    return {
        "request": {"method": "POST", "url": url, "headers": listed(HEADERS), "postData": {"text": line(request)}},
        "response": {"status": 200, "headers": listed(headers), "content": content},
    }


def har(*entries):
    """The entries, among traffic that is not A2A."""
    mcp = {"method": "POST", "url": "https://mcp.example/", "postData": {"text": line(rpc("tools/list", {}))}}
    image = {"url": "https://a.example/x.png"}
    return text({"log": {"entries": [{"request": mcp}, *entries, {"request": image}]}})


def cassette(*, style=None, body=None, request_body=None, headers=STREAM_HEADERS):
    def listed(pairs):
        return {name: [value] for name, value in pairs.items()}

    request = {"method": "POST", "uri": URL, "headers": listed(HEADERS), "body": request_body or line(REQUEST)}
    response = {"status": {"code": 200}, "headers": listed(headers), "body": {"string": body or sse()}}
    content = {"interactions": [{"request": request, "response": response}], "version": 1}
    return yaml.safe_dump(content, default_style=style, allow_unicode=style != '"', width=60)


def go_vcr():
    request = {"body": line(REQUEST), "form": {}, "headers": {"A2a-Version": ["1.0"]}, "url": URL, "method": "POST"}
    response = {"body": sse(), "headers": {"Content-Type": ["text/event-stream"]}, "status": "200 OK", "code": 200}
    return "---\n" + yaml.safe_dump({"version": 1, "interactions": [{"request": request, "response": response}]})


def nock(**changes):
    definition = {
        "scope": "https://tides.example.com:443",
        "method": "POST",
        "path": "/a2a",
        "body": REQUEST,
        "status": 200,
        "response": sse(),
        "rawHeaders": ["Content-Type", "text/event-stream"],
    }
    return text([definition | changes])


_HTTP_BODY = text(REQUEST).replace('"m-1"', '"{{$guid}}"').replace(": 7", ": {{$randomInt}}")
HTTP = (
    """@host = https://tides.example.com
@who = ROLE_USER

### Health
GET {{host}}/health

### Send
# @name send
POST {{host}}/a2a HTTP/1.1
// The version decides how the body is read.
A2A-Version: 1.0
Authorization: Bearer {{token}}

"""
    + _HTTP_BODY
    + '\n> {% client.log("done") %}\n'
)

FORMS = {
    "exchange.json": text(call(REQUEST) | {"response": {"status": 200, "events": EVENTS}}),
    "exchanges.jsonl": json_lines([call(REQUEST) | {"response": {"status": 200, "body": sse()}}]),
    "pair.json": text({"request": REQUEST, "response": EVENTS}),
    "events.json": text(EVENTS),
    "log.jsonl": json_lines([REQUEST, *EVENTS]),
    "stream.sse": sse(),
    "folded.sse": "".join("data: " + text(event).strip().replace("\n", "\ndata: ") + "\n\n" for event in EVENTS),
    "calls.har": har(har_entry(sse())),
    "calls.yaml": cassette(),
    "quoted.yaml": cassette(style='"'),
    "block.yml": cassette(style="|"),
    "aiohttp.yaml": cassette(request_body=REQUEST),
    "go-vcr.yaml": go_vcr(),
    "cassette.json": text(yaml.safe_load(cassette())),
    "nock.json": nock(),
    "calls.http": HTTP,
    "calls.rest": HTTP,
    "tight.http": HTTP.replace("}}\n\n{", "}}\n{"),
    "wrapped.http": HTTP.replace("{{host}}/a2a", "{{host}}\n    /a2a\n    ?trace=1\n    &x=2"),
}

SAVED = {
    "plain": lambda content: content,
    "bom": lambda content: "\ufeff" + content,
    "crlf": lambda content: content.replace("\n", "\r\n"),
}

YAML_CARD = """\
# 물때 🌊
name: Tides
description: >-
  Tide times
  for a harbour.
version: 1.4.0
supportedInterfaces:
  - url: https://tides.example.com/a2a
    protocolBinding: JSONRPC
    protocolVersion: "1.0"
capabilities: {streaming: true}
defaultInputModes: &modes [text/plain]
defaultOutputModes: *modes
skills:
  - &high
    id: high
    name: High
    description: 'Tells the high tide.'
    tags: [tides]
  - <<: *high
    id: low
"""

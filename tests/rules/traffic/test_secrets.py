"""Credentials in a fixture are found once, and are never printed."""

import base64
import json

import pytest

from kit import CARD, PASSWORD, URL, call, card, changed, rpc
from traffic_kit import fetch


def with_key(location):
    return card({"securitySchemes": {"key": {"apiKeySecurityScheme": {"location": location, "name": "Code"}}}})


def assert_never_printed(project):
    for name in ("text", "json", "markdown", "sarif"):
        outcome = project.run("check", "--format", name)
        assert PASSWORD not in outcome.out + outcome.err


@pytest.mark.parametrize(
    ("value", "is_secret"),
    [
        (f"Bearer {PASSWORD}", True),
        ("Basic " + base64.b64encode(f"ops:{PASSWORD}".encode()).decode(), True),
        ("Basic " + base64.b64encode(b"user:password").decode(), False),
        *((f"Bearer {word}", False) for word in ("test-token", "{{token}}", "${TOKEN}", "<your-token-1>", "REDACTED")),
    ],
)
def test_a_credential_is_told_from_a_dummy_and_reported_once(project, value, is_secret):
    request = f"POST {URL}\nA2A-Version: 1.0\nAuthorization: {{{{auth_token}}}}\n\n{json.dumps(rpc())}\n###\n"
    project.write({CARD: card(), "f.http": f"@auth_token = {value}\n{request}{request}"})
    assert project.found() == (["secret /0/auth_token"] if is_secret else [])


def test_a_variable_that_reaches_a_url_is_hidden_there(project):
    source = f"@apiKey = {PASSWORD}\nPOST {URL}/{{{{apiKey}}}}\nA2A-Version: 1.0\n\n{json.dumps(rpc())}\n"
    assert project.write({CARD: card(), "f.http": source}).found() == ["secret /0/apiKey", "wrong-url /1/url"]
    assert_never_printed(project)


@pytest.mark.parametrize(
    ("location", "changes", "path"),
    [
        ("query", {"request/url": f"{URL}?a=1&code={PASSWORD}"}, "/request/url"),
        ("header", {"request/headers/code": PASSWORD}, "/request/headers/code"),
        ("cookie", {"request/headers/Cookie": f"mode=test; Code={PASSWORD}"}, "/request/headers/Cookie"),
    ],
)
def test_the_api_key_of_the_card_is_a_secret_where_the_card_puts_it(project, location, changes, path):
    project.write({CARD: with_key(location), "f.json": changed(call(rpc()), changes)})
    assert project.found() == [f"secret {path}"]
    assert_never_printed(project)


@pytest.mark.parametrize(("location", "value"), [("header", PASSWORD), ("query", "test-key-1234")])
def test_a_query_is_no_secret_when_the_key_is_elsewhere_or_a_dummy(project, location, value):
    assert project.write({CARD: with_key(location), "f.json": call(rpc(), url=f"{URL}?code={value}")}).found() == []


def test_a_token_on_the_fetch_of_a_card(project):
    project.write({"f.json": changed(fetch(card()), {"request/headers": {"Authorization": f"Bearer {PASSWORD}"}})})
    assert project.found() == ["secret /request/headers/Authorization"]
    assert_never_printed(project)


def test_a_secret_in_a_body(project):
    fixture = rpc("CreateTaskPushNotificationConfig", {"taskId": "t", "url": "https://a.example", "token": PASSWORD})
    assert project.write({"f.json": fixture}).found() == ["secret /params/token"]

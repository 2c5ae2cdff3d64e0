"""Variables, URLs and bodies in .http files."""

import pytest

from cardlint.model.document import ReadOptions
from cardlint.readers.read import read
from fixture_forms import HTTP
from kit import CARD, URL, card, position

WITH_ROLE = HTTP.replace('"ROLE_USER"', '"{{who}}"')


def requests_in(source, **variables):
    (document,) = read("a.http", source.encode(), ReadOptions(variables=variables)).documents
    return [call.request for call in document.calls]


def test_a_known_variable_is_judged_and_an_unknown_one_is_not(project):
    assert project.write({CARD: card(), "a.http": WITH_ROLE}).found() == []
    assert project.write({"a.http": WITH_ROLE.replace("@who = ROLE_USER", "")}).found() == []
    (finding,) = project.write({"a.http": WITH_ROLE.replace("ROLE_USER", "user")}).findings()
    assert (finding["rule"], finding["line"]) == ("enum-name", position(WITH_ROLE, '"role"')[0])


def test_an_unresolved_variable_keeps_its_name():
    (request,) = requests_in(HTTP.replace("@host", "@other").replace("{{$guid}}", 'm-{{$datetime "YY"}}'))
    assert request.url.value == "{{host}}/a2a"
    assert request.header("authorization").value == "Bearer {{token}}"
    assert request.body.value["id"] == "{{$randomInt}}"
    assert request.body.value["params"]["message"]["messageId"] == 'm-{{$datetime "YY"}}'


def test_the_config_fills_only_what_the_file_does_not_define():
    (request,) = requests_in(HTTP, host="https://other.example", token="test-token")
    assert (request.url.value, request.header("authorization").value) == (URL, "Bearer test-token")


def test_a_later_definition_holds_from_there_on():
    get = "GET {{url}}\nA2A-Version: 1.0\n\n###\n"
    source = f"{get}@url = {URL}/tasks/{{{{id}}}}\n@id = 1\n{get}@id = 2\n{get}"
    assert [request.url.value[-1] for request in requests_in(source)] == ["1", "1", "2"]


def test_a_url_goes_on_over_several_lines():
    source = f"GET {URL}\n  /tasks\n  /t-1?\n  historyLength=2 HTTP/1.1\nA2A-Version: 1.0\n"
    (request,) = requests_in(source)
    assert (request.url.value, request.header("a2a-version").value) == (f"{URL}/tasks/t-1?historyLength=2", "1.0")


def test_a_script_before_a_request_is_passed_over():
    script = "< {%\n  get (1)\n  request.variables.set('a', 1)\n%}\n"
    assert [request.url.value for request in requests_in(HTTP.replace("# @name send\n", script))] == [URL]


def test_a_host_header_completes_a_path(project):
    source = HTTP.replace("{{host}}/a2a HTTP/1.1", "/a2a HTTP/1.1\nHost: tides.example.com")
    assert project.write({CARD: card(), "a.http": source}).findings() == []
    assert [request.url.value for request in requests_in(source)] == [URL]


@pytest.mark.parametrize("body", ["< ./send.json", "{{body}}", '{"message": {"role": "ROLE_USER", {{more}} }}'])
def test_a_body_that_is_somewhere_else_is_a_note(project, body):
    source = f"POST {URL}/message:send\nA2A-Version: 1.0\n\n{body}\n"
    project.write({CARD: card({"supportedInterfaces/0/protocolBinding": "HTTP+JSON"}), "a.http": source})
    assert [(finding["rule"], finding["line"]) for finding in project.findings()] == [("not-checked", 4)]


def test_variables_that_multiply_or_name_themselves_stay_unresolved(project):
    chain = "".join(f"@v{n} = " + f"{{{{v{n + 1}}}}}" * 10 + "\n" for n in range(30))
    assert project.write({CARD: card(), "a.http": chain + HTTP.replace("{{token}}", "{{v0}}")}).found() == []
    assert project.write({"a.http": "@token = {{token}}\n" + HTTP}).found() == []

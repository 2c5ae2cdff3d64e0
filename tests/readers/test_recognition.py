"""Which files are ours, and what it costs to dismiss the others."""

import json
import subprocess
import sys

import pytest

from cardlint.model.document import ReadOptions
from cardlint.readers import registry
from cardlint.readers.read import read
from cardlint.readers.recognise import might_be_card
from fixture_forms import YAML_CARD
from kit import GONE, URL, call, card, entry, message, old_card, refusal, rpc, task, text, update

NOT_OURS = {
    "package.json": text({"name": "a", "dependencies": {"@a2a-js/sdk": "1", "request": "2", "vscode-jsonrpc": "8"}}),
    "tasks.json": text({"version": "2.0.0", "tasks": [{"label": "build", "type": "shell"}]}),
    "tsconfig.json": '{// A comment\n"compilerOptions": {}}',
    "ci.yml": "on: push\njobs:\n  test:\n    steps:\n      - run: pytest tests/tasks --skills\n",
    "pod.yaml": "securityContext:\n  capabilities:\n    drop: [ALL]\n",
    "log.jsonl": '{"request": {"url": "/api/tasks/1"}, "task_id": 1}\n' * 30_000,
}


def kinds(name, content, **options):
    data = (content if isinstance(content, str) else text(content)).encode()
    return [document.kind for document in read(name, data, ReadOptions(**options)).documents]


def test_a_file_that_is_not_ours_is_dismissed_without_loading_a_parser():
    program = (
        "import json, sys\n"
        "from cardlint.model.document import ReadOptions\n"
        "from cardlint.readers.read import read\n"
        "assert not any(read(n, t.encode(), ReadOptions()).documents for n, t in json.load(sys.stdin).items())\n"
        "print(*sys.modules)"
    )
    run = subprocess.run([sys.executable, "-c", program], input=json.dumps(NOT_OURS), capture_output=True, text=True)
    heavy = ("yaml", "jsonschema", "cardlint.readers.traffic", "cardlint.syntax.json", "cardlint.spec")
    assert (run.stderr, [module for module in run.stdout.split() if module.startswith(heavy)]) == ("", [])


@pytest.mark.parametrize(
    "value",
    [
        card(),
        {"supportedInterfaces": [entry()]},
        {"supportedInterfaces": entry()},
        {"supported_interfaces": None},
        {"SupportedInterfaces": []},
        {"defaultinputmodes": [], "defaultoutputmodes": []},
        {"default-input-modes": [], "name": "Tides", "description": "Tide times."},
        old_card({"defaultInputModes": GONE, "defaultOutputModes": GONE}),
    ],
)
@pytest.mark.parametrize("name", ["a.json", "a.yml"])
def test_every_card_is_found_by_the_searches_that_come_before_a_parse(name, value):
    assert kinds(name, value) == ["card"]
    assert might_be_card(name, text(value).encode())
    assert any(word in text(value) for word in registry.search_words(name))


def test_the_properties_of_a_json_schema_are_no_card():
    assert kinds("a.json", {key: {"type": "array"} for key in card()}) == []


@pytest.mark.parametrize(
    "value",
    [
        message(),
        message({"messageId": GONE}),
        task(),
        {"kind": "task", "id": "t-1", "status": {"state": "completed"}},
        update("WORKING"),
        {"artifactId": "a", "parts": []},
        {"taskId": "t-1", "url": URL, "token": "test-token"},
        {"tasks": [], "nextPageToken": "", "pageSize": 1, "totalSize": 0},
        rpc("GetTask", {"id": "t-1"}),
        rpc("tasks/get", {"id": "t-1"}),
        refusal(-32001),
        call(url=f"{URL}/tasks/t-1:subscribe", headers={}),
        call(url=f"{URL}/extendedAgentCard", method="GET", headers={}),
        {"binding": "GRPC", "request": {"method": "GetTask", "body": {"id": "t-1"}}},
    ],
)
def test_every_kind_of_traffic_passes_the_byte_search(value):
    assert kinds("a.json", value) == ["traffic"]


@pytest.mark.parametrize("name", ["a.json", "a.yaml", "a.sse", "card"])
@pytest.mark.parametrize("content", [text(task()), '{"error": "Not found"}', "{", ""])
def test_what_is_expected_to_be_a_card_is_one_whatever_it_holds(name, content):
    assert kinds(name, content, expects="card") == ["card"]


def test_what_is_expected_to_be_a_document_may_be_traffic():
    assert kinds("a.json", task(), expects="document") == ["traffic"]
    assert kinds("a.yaml", YAML_CARD, expects="document") == ["card"]


@pytest.mark.parametrize(
    "reader", sorted({*registry.READERS.values(), registry.JSON_FIXTURE_READER, registry.CASSETTE_READER})
)
def test_every_reader_in_the_registry_exists(reader):
    assert callable(registry.load_reader(reader))

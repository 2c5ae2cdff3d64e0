"""The generated schemas, held to a2a-sdk, to jsonschema and to the published bundle."""

import copy
import json
import os
from pathlib import Path

import jsonschema
import pytest
from a2a.types import AgentCard
from a2a.utils.errors import InvalidParamsError
from a2a.utils.proto_utils import validate_proto_required_fields
from google.protobuf.json_format import ParseDict, ParseError
from hypothesis import given
from hypothesis import strategies as st

import cardlint
import generate_schemas
from cardlint.model.values import Node, value_at, walk
from cardlint.rules.shape import inspect as shape
from cardlint.spec.bundle import Bundle, own_bundle, pinned, strict
from cardlint.spec.table import OLD, read_schema
from kit import CARD, ROOT, card, full_card, message, old_card, task, update
from strategies import damaged

PARTS = [{"text": "a"}, {"raw": "aGk=", "mediaType": "image/png"}, {"data": {"a": None}}, {"url": "https://a.example"}]
STATUS = {"state": "TASK_STATE_WORKING", "timestamp": "2026-01-01T00:00:00Z", "message": message({"parts": PARTS})}
SAMPLES = {
    "AgentCard": full_card(),
    "Task": task(status=STATUS, artifacts=[{"artifactId": "a", "parts": PARTS}], history=[message()]),
    "SendMessageRequest": {
        "message": message(),
        "configuration": {"historyLength": 2, "taskPushNotificationConfig": {"url": "u"}},
    },
    "StreamResponse": update("WORKING"),
    "ListTasksResponse": {"tasks": [task()], "nextPageToken": "", "pageSize": 1, "totalSize": 1},
}
OLD_PARTS = [{"kind": "text", "text": "a"}, {"kind": "file", "file": {"uri": "u"}}, {"data": {}}]
OLD_SAMPLES = {
    "AgentCard": old_card(
        {"securitySchemes": {"k": {"type": "apiKey", "in": "header", "name": "K"}}, "security": [{"k": []}]}
    ),
    "Message": {"kind": "message", "messageId": "m", "role": "user", "parts": OLD_PARTS},
}
PUBLISHED = os.environ.get("A2A_PUBLISHED_BUNDLE")


def documents(samples):
    return st.one_of(*(st.tuples(st.just(name), damaged(sample)) for name, sample in samples.items()))


def test_generated_files_are_current():
    for name, content in generate_schemas.generate().items():
        assert (ROOT / "schemas" / name).read_text(encoding="utf-8") == content, "run scripts/generate_schemas.py"


@pytest.mark.parametrize(("version", "samples"), [("1.0.1", SAMPLES), (OLD, OLD_SAMPLES)])
@given(data=st.data())
def test_reading_only_the_failing_parts_gives_the_whole_verdict(version, samples, data):
    name, value = data.draw(documents(samples))
    whole = Bundle("whole", read_schema(f"a2a-{version}.json"))
    assert {e[:2] for e in pinned(version).errors(value, name)} == {e[:2] for e in whole.errors(value, name)}


@given(documents(SAMPLES))
def test_what_the_strict_schema_clears_has_no_finding(document):
    name, value = document
    plain = jsonschema.Draft202012Validator({**read_schema("a2a-1.0.1.strict.json"), "$ref": f"#/$defs/{name}"})
    assert strict().passes(value, name) == plain.is_valid(value)
    if plain.is_valid(value):
        assert shape.inspect(value, name) == (value, [])


@pytest.fixture(scope="module")
def published():
    if not PUBLISHED:
        pytest.skip("set A2A_PUBLISHED_BUNDLE to the a2a.json that was published with v1.0.1")
    return own_bundle("published", json.loads(Path(PUBLISHED).read_bytes()))


@given(document=documents(SAMPLES))
def test_our_bundle_gives_the_published_verdicts(published, document):
    name, value = document
    assert {e[:2] for e in pinned().errors(value, name)} == {e[:2] for e in published.errors(value, name)}


def mutants():
    original = full_card()
    original["signatures"] = [
        {"protected": "eyJhbGciOiJFUzI1NiIsInR5cCI6IkpPU0UiLCJraWQiOiJrIn0", "signature": "A" * 86}
    ]
    for value, path in walk(Node(original, ())):
        replacements = [None, "", " ", "x", 0, 1.5, True, [], {}, [None], [""], [{}], {"x": 1}, "\ud800"]
        if isinstance(value, dict):
            replacements += [{**value, "extra": 1}, {**value, **original["securitySchemes"]["key"]}]
        for new in (*replacements, KeyError) if path else ():
            mutant = copy.deepcopy(original)
            if new is KeyError:
                del value_at(mutant, path[:-1])[path[-1]]
            else:
                value_at(mutant, path[:-1])[path[-1]] = new
            yield path, new, mutant


def test_every_mutant_that_the_sdk_refuses_is_an_error():
    refused = 0
    for path, new, mutant in mutants():
        outcome = cardlint.check(mutant, name=CARD)
        try:
            validate_proto_required_fields(ParseDict(mutant, AgentCard()))
        except (
            ParseError,
            InvalidParamsError,
            TypeError,
            ValueError,
            SystemError,
        ):  # The last is for a lone surrogate.
            refused += 1
            is_empty_scopes = path[-1] == "scopes" and new == {}
            assert [f.rule for f in outcome.findings] == ["empty-scopes"] if is_empty_scopes else not outcome, (
                path,
                new,
            )
    assert refused > 1000


@pytest.mark.parametrize("layout", ["defs", "titles"])
def test_own_bundle_decides_which_keys_exist(project, layout):
    bundle = read_schema("a2a-1.0.1.json")
    bundle["$defs"]["AgentSkill"]["properties"]["price"] = {"type": "number", "minimum": 0}
    if layout == "titles":
        source = json.dumps(bundle["$defs"]).replace("#/$defs/AgentSkill", "lf.a2a.v1.AgentSkill.jsonschema.json")
        definitions = json.loads(source.replace("#/$defs/", "lf.a2a.v1.").replace('"AgentCard":', '"Agent Card":'))
        bundle = {"definitions": definitions}
    project.write({"b.schema": bundle, CARD: card({"skills/0/price": 1, "skills/1/price": -1, "cost": 1})})
    assert project.found("check", "--schema", "b.schema") == ["schema-violation /skills/1/price", "unknown-key /cost"]


@pytest.mark.parametrize(
    "definition", [{"$ref": "https://example.invalid/a.json"}, {"$ref": "#/$defs/AgentCard"}, {"type": 3}]
)
def test_a_bundle_that_cannot_work_is_exit_2(project, definition):
    outcome = project.write({"b.schema": {"$defs": {"AgentCard": definition}}, CARD: card()}).run(
        "check", "--schema", "b.schema"
    )
    assert (outcome.code, "b.schema" in outcome.err) == (2, True)

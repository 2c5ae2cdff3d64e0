"""The generated schemas, held to a2a-sdk, to jsonschema and to the published schema."""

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
from cardlint.rules.shape.inspect import inspect
from cardlint.spec.schema import Schema, own_schema, pinned_schema
from cardlint.spec.spelling import respell
from cardlint.spec.strict import fits, fits_strict_schema
from cardlint.spec.table import CURRENT, OLD, read_schema, table
from cardlint.spec.versions import VERSIONS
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
    whole = Schema("whole", read_schema(f"a2a-{version}.json"))
    assert {e[:2] for e in pinned_schema(version).errors(value, name)} == {e[:2] for e in whole.errors(value, name)}


@given(documents(SAMPLES))
def test_what_the_strict_schema_clears_has_no_finding(document):
    name, value = document
    plain = jsonschema.Draft202012Validator({**read_schema("a2a-1.0.1.strict.json"), "$ref": f"#/$defs/{name}"})
    assert fits_strict_schema(value, name) == plain.is_valid(value)
    view, findings = inspect(value, name)
    if plain.is_valid(value):
        assert (view, findings) == (value, [])
    else:
        assert findings


@pytest.mark.parametrize(("version", "samples"), [(CURRENT, SAMPLES), (OLD, OLD_SAMPLES)])
@given(data=st.data())
def test_the_table_explains_whatever_the_schema_refuses(version, samples, data):
    """This is what lets a text report do without jsonschema."""
    name, value = data.draw(documents(samples))
    respelt = respell(value, name, table(version))
    findings = inspect(respelt.value, name, version=version).findings
    if pinned_schema(version).errors(value, name):
        assert respelt.misspelt_keys or any(finding.level == "error" for finding in findings)
        assert not fits(value, name, table(version))


@pytest.mark.parametrize("version", VERSIONS)
def test_each_protocol_version_has_its_schemas(version):
    assert table(version.schema).is_old == (version.dialect == "0.x")
    assert pinned_schema(version.schema).key("AgentCard") == "AgentCard"


@pytest.mark.parametrize(
    ("value", "definition", "expected"),
    [
        ({"id": "t", "historyLength": "3"}, "GetTaskRequest", []),
        ({"id": "t", "historyLength": 3.0}, "GetTaskRequest", []),
        ({"id": "t", "historyLength": 3.5}, "GetTaskRequest", ["wrong-type"]),
        ({"id": "t", "historyLength": True}, "GetTaskRequest", ["wrong-type"]),
        ({"id": "t", "historyLength": 2**31}, "GetTaskRequest", ["wrong-type"]),
        ({"raw": "aGk="}, "Part", []),
        ({"raw": "aGk=\n"}, "Part", ["schema-violation"]),
        ({"data": None}, "Part", []),
        (STATUS | {"timestamp": "2028-02-29T00:00:00Z"}, "TaskStatus", []),
        (STATUS | {"timestamp": "2027-02-29T00:00:00Z"}, "TaskStatus", ["timestamp"]),
    ],
)
def test_scalars(value, definition, expected):
    assert [finding.rule.id for finding in inspect(value, definition).findings] == expected
    assert fits_strict_schema(value, definition) == (not expected)


@pytest.fixture(scope="module")
def published():
    if not PUBLISHED:
        pytest.skip("set A2A_PUBLISHED_BUNDLE to the a2a.json that was published with v1.0.1")
    return own_schema("published", json.loads(Path(PUBLISHED).read_bytes()))


@given(document=documents(SAMPLES))
def test_our_schema_gives_the_published_verdicts(published, document):
    name, value = document
    assert {e[:2] for e in pinned_schema().errors(value, name)} == {e[:2] for e in published.errors(value, name)}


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
        except (ParseError, InvalidParamsError, TypeError, ValueError, SystemError):  # The last: a lone surrogate.
            refused += 1
            if path[-1] == "scopes" and new == {}:
                assert {finding.rule for finding in outcome.findings} == {"empty-scopes", "signature-forms-differ"}
            else:
                assert not outcome, (path, new)
    assert refused > 1000


@pytest.mark.parametrize("layout", ["defs", "titles"])
def test_own_schema_decides_which_keys_exist(project, layout):
    schema = read_schema("a2a-1.0.1.json")
    schema["$defs"]["AgentSkill"]["properties"]["price"] = {"type": "number", "minimum": 0}
    if layout == "titles":
        source = json.dumps(schema["$defs"]).replace("#/$defs/AgentSkill", "lf.a2a.v1.AgentSkill.jsonschema.json")
        definitions = json.loads(source.replace("#/$defs/", "lf.a2a.v1.").replace('"AgentCard":', '"Agent Card":'))
        schema = {"definitions": definitions}
    project.write({"b.schema": schema, CARD: card({"skills/0/price": 1, "skills/1/price": -1, "cost": 1})})
    assert project.found("check", "--schema", "b.schema") == ["schema-violation /skills/1/price", "unknown-key /cost"]


@pytest.mark.parametrize(
    "definition", [{"$ref": "https://example.invalid/a.json"}, {"$ref": "#/$defs/AgentCard"}, {"type": 3}]
)
def test_a_schema_that_cannot_work_is_exit_2(project, definition):
    outcome = project.write({"b.schema": {"$defs": {"AgentCard": definition}}, CARD: card()}).run(
        "check", "--schema", "b.schema"
    )
    assert (outcome.code, "b.schema" in outcome.err) == (2, True)

"""Damaged files never crash a reader, and every finding is placed inside the file. CARDLINT_FUZZ runs these longer."""

import json
import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

import cardlint
from cardlint.model.document import ReadOptions
from cardlint.model.values import MISSING, Node, walk
from cardlint.readers.read import read
from fixture_forms import FORMS, YAML_CARD
from kit import CARD, URL, call, card, full_card, message, rpc, task, text
from strategies import damaged, mangled

TEXTS = FORMS | {"card.yaml": YAML_CARD, "card.json": text(full_card())}
REST = call({"message": message()}, {"task": task()}, f"{URL}/message:send")
ERROR = call(None, {"error": {"code": 404, "message": "No"}}, f"{URL}/tasks/1?historyLength=1", "GET", 404)
OLD = rpc("message/send", {"message": message({"kind": "message", "role": "user", "parts/0/kind": "text"})})
VALUES = [json.loads(FORMS[name]) for name in FORMS if name.endswith((".json", ".har"))] + [[REST, ERROR], OLD]


@pytest.fixture(scope="module")
def own_card(tmp_path_factory):
    path = tmp_path_factory.mktemp("card") / CARD
    path.write_text(text(card()))
    return path


def assert_every_path_is_located(name, data):
    for document in read(name, data, ReadOptions()).documents:
        size = len(document.syntax.text)
        assert all(0 <= (error.offset or 0) <= size for error in document.errors)
        nodes = [] if document.value is MISSING else walk(Node(document.value, ()))
        for _, path in nodes:
            for span in map(document.syntax.locate, (path, (*path, "absent"), (*path, 99))):
                assert 0 <= span.start <= span.end <= size
                assert 0 <= span.value_start <= span.value_end <= size


def assert_findings_are_placed(source, name, own_card):
    try:
        findings = cardlint.check(source, name=name, card=own_card).findings
    except cardlint.UsageError as error:
        assert "not an Agent Card or A2A traffic" in str(error)
        return
    rows = re.split(r"\r\n|\r|\n", source)
    for finding in findings:
        assert finding.line <= len(rows)
        assert finding.column <= len(rows[finding.line - 1]) + 1
        key = finding.path.rpartition("/")[2]
        if finding.rule == "unknown-key" and key.isalpha() and key.isascii() and "{{" not in source:
            rest = "\n".join(rows[finding.line - 1 :])[finding.column - 1 :]
            unfolded = re.sub(r"\\\n\s*|^[&*]\S*\s*", "", rest)  # YAML may fold a key, or give it an anchor.
            assert unfolded.lstrip("\\\"'").startswith(key)


@pytest.mark.parametrize("name", TEXTS)
@given(data=st.data())
def test_mangled_text(own_card, name, data):
    source = data.draw(mangled(TEXTS[name]))
    assert_every_path_is_located(name, source.encode())
    assert_findings_are_placed(source, name, own_card)


@given(st.sampled_from(sorted(TEXTS)), st.integers(0, 1000), st.binary(max_size=6))
def test_stray_bytes(name, offset, stray):
    data = TEXTS[name].encode()
    assert_every_path_is_located(name, data[:offset] + stray + data[offset:])


@given(damaged(*VALUES), st.sampled_from(["a.json", "a.jsonl", "a.yaml"]))
def test_damaged_values(own_card, content, name):
    source = json.dumps(content, ensure_ascii=False)
    assert_every_path_is_located(name, source.encode())
    assert_findings_are_placed(source, name, own_card)
    if name == "a.json":
        assert "\x1b" not in repr(cardlint.check(source, name=name, protocol="0.3"))

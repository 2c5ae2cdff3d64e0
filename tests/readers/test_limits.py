"""Large and hostile files cost little, and a large file gives what a small one does."""

import gzip
import json
import tracemalloc

import pytest

from cardlint.model.document import ReadOptions
from cardlint.model.progress import watching
from cardlint.model.values import MAX_BYTES
from cardlint.readers.read import read
from cardlint.syntax.lazy import LARGE_TEXT
from fixture_forms import EVENTS, FORMS, HTTP, REQUEST, YAML_CARD, cassette, har, har_entry, json_lines, line, sse
from kit import CARD, call, card, result, rpc, task

TOKEN = "ghp_" + "u8Jq2LmZ0xVb7RkT4nWc9YdE1sHa6FgP3oKi"


def peak_memory(name, content):
    data = content.encode()
    read(name, FORMS[name].encode(), ReadOptions())  # Imports are no part of the measurement.
    tracemalloc.start()
    try:
        assert read(name, data, ReadOptions()).documents
        return tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()


def test_the_size_limit_covers_all_that_a_file_unpacks_to(project):
    entry = har_entry(gzip.compress(sse().encode() + b"\n" * (MAX_BYTES // 3)))
    assert project.write({CARD: card(), "a.har": har(entry, entry, entry)}).found() == ["limit-exceeded"]


def test_the_size_limit_covers_what_variables_expand_to(project):
    source = f"@long = {'x' * 90_000}\n" + HTTP.replace("{{token}}", "{{long}}" * 800)
    assert project.write({CARD: card(), "a.http": source}).found() == ["limit-exceeded"]


@pytest.mark.parametrize("content", [cassette(), YAML_CARD], ids=["cassette", "card"])
@pytest.mark.parametrize(
    "hostile",
    [
        "a0: &a0 [x]\n" + "".join(f"a{n}: &a{n} [{f'*a{n - 1},' * 9}]\n" for n in range(1, 30)),
        "a0: &a0 [x]\n" + "".join(f"a{n}: &a{n} [*a{n - 1}]\n" for n in range(1, 210)),
        "a: " + "[" * 100_000 + "\n",
    ],
    ids=["aliases that multiply", "aliases that nest", "nesting"],
)
def test_hostile_yaml_gets_one_error(project, content, hostile):
    assert project.write({"a.yaml": hostile + content}).found() == ["limit-exceeded"]


@pytest.mark.parametrize("name", ["stream.sse", "log.jsonl", "calls.http"])
def test_blank_lines_take_no_memory_of_their_own(name):
    content = "\n" * LARGE_TEXT + FORMS[name].replace("물때 🌊", "").replace("\u2028", "")
    assert peak_memory(name, content) < 3 * len(content)


def test_a_long_stream_is_not_kept_as_values():
    content = sse([EVENTS[1]] * 8000)
    assert peak_memory("stream.sse", content) < 3 * len(content)


def long_call(events):
    return call(REQUEST) | {"response": {"status": 200, "events": events}}


def test_the_events_of_one_call_in_an_array_are_not_kept_as_values():
    content = json.dumps([long_call([EVENTS[1]] * 8000)])
    assert peak_memory("exchange.json", content) < 3 * len(content)


def test_an_event_late_in_a_long_call_is_checked(project):
    events = [EVENTS[0], *[EVENTS[1]] * 8000, EVENTS[2] | {"oops": 1}]
    found = project.write({CARD: card(), "a.json": json.dumps([long_call(events)])}).found()
    assert found == ["jsonrpc-envelope /0/response/events/8001/oops"]


def short_calls(count):
    return [call(rpc(), result({"task": task(id=f"t-{number}")})) for number in range(count)]


def test_a_recording_of_short_calls_keeps_only_those_that_fit():
    content = json.dumps(short_calls(2500))
    assert peak_memory("exchange.json", content) < 5 * len(content)


def test_calls_that_are_kept_and_calls_that_are_read_again_are_both_checked(project):
    calls = short_calls(2500)
    for index in (0, 2499):
        calls[index]["request"]["body"]["oops"] = 1
    found = project.write({CARD: card(), "a.json": json.dumps(calls)}).found()
    assert found == ["jsonrpc-envelope /0/request/body/oops", "jsonrpc-envelope /2499/request/body/oops"]


@pytest.mark.parametrize("name", FORMS)
def test_a_large_file_gives_the_findings_of_a_small_one(project, name):
    def findings(content):
        found = project.write({CARD: card(), name: content}).findings()
        return [(one["rule"], one["path"], one["line"], one["column"]) for one in found]

    small = FORMS[name].replace("messageId", "message_id").replace("taskId", "task_id")
    assert findings(small + "\n" * LARGE_TEXT) == findings(small) != []


def test_an_entry_late_in_a_large_recording_is_read(project):
    padded = har_entry(json_lines([]), request={"padding": "x" * LARGE_TEXT}, url="https://other.example/")
    padded["request"]["headers"] = []
    source = har(padded, har_entry(sse(), request=REQUEST), har_entry(line(EVENTS[0])[:-1]))
    assert project.write({CARD: card(), "a.har": source}).found() == [
        "invalid-json /log/entries/3/response/content/text"
    ]


@pytest.mark.parametrize("position", [0, 1500, 3000])
def test_a_secret_is_found_anywhere_in_a_long_stream(project, position):
    messages = [{"messageId": f"m-{n}", "role": "ROLE_USER", "parts": [{"text": "tide " * 40}]} for n in range(3001)]
    messages[position]["parts"][0]["text"] = TOKEN
    findings = project.write({CARD: card(), "a.jsonl": json_lines(messages)}).findings()
    assert [one["path"] for one in findings] == [f"/{position}/parts/0/text"]


@pytest.mark.parametrize("name", ["a.json", "a.jsonl"])
def test_reading_a_long_recording_shows_progress(name):
    content = json.dumps(short_calls(1000)) if name == "a.json" else json_lines([EVENTS[1]] * 1000)
    shown = []
    with watching(lambda done, total: shown.append((done, total))):
        read(name, (content + "\n" * LARGE_TEXT).encode(), ReadOptions())
    assert shown[-1] == (999, 1000)


@pytest.mark.parametrize("faulty", ['{"a": 1, "a": 2}', '{"a": NaN}', "{} x", "[" * 201 + "]" * 201, '{"a":'])
def test_a_large_stream_has_the_errors_of_a_small_one(faulty):
    def errors(content):
        return read("a.jsonl", content.encode(), ReadOptions()).documents[0].errors

    small = json_lines(EVENTS) + faulty
    assert errors(small + "\n" * LARGE_TEXT) == errors(small) != []


def test_a_text_with_an_error_on_every_line_lists_only_the_first_ones():
    (document,) = read("a.jsonl", (json_lines(EVENTS) + "x\n" * 3000).encode(), ReadOptions()).documents
    assert len(document.errors) == 1000

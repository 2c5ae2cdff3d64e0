"""cardlint.testing.snapshot."""

import asyncio
import contextlib
import json
import subprocess
import sys

import pytest
from a2a.compat.v0_3 import types as old_types
from starlette.applications import Starlette
from starlette.responses import JSONResponse
from starlette.routing import Route
from starlette.testclient import TestClient

from cardlint import UsageError
from cardlint.live import asgi
from cardlint.testing import snapshot
from kit import GONE, SMALLER, TOKEN, card, old_card, skill, text
from live_agent import LOGIN, OLD_RPC, RPC, Agent, agent_card, as_sdk_card

WELL_KNOWN = "/.well-known/agent-card.json"


@pytest.fixture
def file(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return tmp_path / "cards" / "agent-card.json"


def saved(file):
    return json.loads(file.read_bytes())


def failure_of(value, file):
    before = file.read_bytes()
    with pytest.raises(AssertionError) as failure:
        snapshot(value, file)
    assert file.read_bytes() == before
    return str(failure.value).splitlines()


def test_the_first_run_writes_and_the_next_passes(file):
    korean = card({"name": "물때 🌊"})
    snapshot(korean, file)
    snapshot(korean, str(file))
    assert file.read_bytes() == text(korean).encode()


def test_a_change_fails_with_what_changed(file):
    snapshot(card(), file)
    first, change, last = failure_of(SMALLER, file)
    assert first == "The agent's card is not the one in cards/agent-card.json:"
    assert change.startswith("  breaking: ") and '"low"' in change
    assert "CARDLINT_UPDATE=1" in last


@pytest.mark.parametrize(
    "changes", [{"description": "Other."}, {"skills/1": GONE, "version": "2.0.0"}, {"colour": "blue"}]
)
def test_a_harmless_or_accepted_change_fails_too(file, changes):
    snapshot(card(), file)
    assert len(failure_of(card(changes), file)) > 2


def test_a_failure_shows_no_secret(file):
    snapshot(card(), file)
    assert TOKEN not in str(failure_of(card({"description": f"Use {TOKEN}"}), file))


def test_layout_and_the_order_of_skills_do_not_count(file):
    file.parent.mkdir()
    file.write_bytes(b"\xef\xbb\xbf" + json.dumps(card(), indent=1, sort_keys=True).replace("\n", "\r\n").encode())
    snapshot(card({"skills": [skill("low"), skill("high")]}), file)


def test_an_update_rewrites_only_what_differs(file, monkeypatch):
    snapshot(card(), file)
    file.write_text(json.dumps(card()))
    monkeypatch.setenv("CARDLINT_UPDATE", "1")
    snapshot(card(), file)
    assert file.read_text() == json.dumps(card())
    snapshot(SMALLER, file)
    assert saved(file) == SMALLER


@pytest.mark.parametrize("content", ["", "<<<<<<< HEAD\n{"])
def test_a_broken_snapshot_fails_until_it_is_updated(file, monkeypatch, content):
    snapshot(card(), file)
    file.write_text(content)
    failure_of(card(), file)
    monkeypatch.setenv("CARDLINT_UPDATE", "1")
    snapshot(card(), file)
    assert saved(file) == card()


def test_a_file_of_another_kind_is_never_replaced(tmp_path, monkeypatch):
    monkeypatch.setenv("CARDLINT_UPDATE", "1")
    (other := tmp_path / "package.json").write_text('{"name": "tides"}')
    with pytest.raises(UsageError, match="not replaced"):
        snapshot(card(), other)
    assert other.read_text() == '{"name": "tides"}'


@pytest.mark.parametrize("value", [agent_card(**LOGIN), agent_card(RPC, OLD_RPC)], ids=["1.0", "dual"])
def test_an_sdk_card_and_its_app_give_what_the_sdk_serves(file, value):
    snapshot(as_sdk_card(value), file)
    assert saved(file) == TestClient(Agent(value)).get(WELL_KNOWN).json()
    snapshot(Agent(value), file)


def test_a_card_of_the_0_3_sdk(file):
    snapshot(old_types.AgentCard.model_validate(old_card()), file)
    assert saved(file) == old_card({"preferredTransport": "JSONRPC"})


def app_that_builds_its_card_at_startup(events):
    async def serve_card(request):
        return JSONResponse(request.state.card)

    @contextlib.asynccontextmanager
    async def lifespan(app):
        app.routes.append(Route(WELL_KNOWN, serve_card))
        events.append("started")
        yield {"card": card()}
        events.append("stopped")

    return Starlette(lifespan=lifespan)


def test_the_lifespan_runs_and_also_under_an_async_test(file):
    events = []

    async def async_test():
        snapshot(app_that_builds_its_card_at_startup(events), file)

    asyncio.run(async_test())
    assert (saved(file), events) == (card(), ["started", "stopped"])


def test_an_app_with_no_lifespan_and_a_card_elsewhere(file):
    async def app(scope, receive, send):
        assert scope["type"] == "http"
        await JSONResponse(card(), 200 if scope["path"] == "/card" else 404)(scope, receive, send)

    with pytest.raises(UsageError, match=r"404.*card_path"):
        snapshot(app, file)
    snapshot(app, file, card_path="/card")
    assert saved(file) == card()


def test_an_app_that_fails_to_start(file):
    @contextlib.asynccontextmanager
    async def lifespan(_):
        raise KeyError("NO_MODEL")
        yield

    with pytest.raises(RuntimeError, match="NO_MODEL"):
        snapshot(Starlette(lifespan=lifespan), file)


def test_an_app_that_never_starts(file, monkeypatch):
    monkeypatch.setattr(asgi, "SECONDS", 0.1)
    with pytest.raises(UsageError, match="did not start"):
        snapshot(lambda *_: asyncio.Event().wait(), file)


@pytest.mark.parametrize(
    "value", [None, "agent-card.json", {"name": "x"}, card() | {"x": {1}}, Starlette, lambda: card()]
)
def test_what_is_not_a_card_is_refused(file, value):
    with pytest.raises(UsageError):
        snapshot(value, file)
    assert not file.exists()


def test_the_module_imports_neither_pytest_nor_an_sdk():
    code = "import sys, cardlint.testing; print({'pytest', 'a2a', 'starlette', 'httpx'} & {*sys.modules})"
    assert subprocess.run([sys.executable, "-c", code], capture_output=True, text=True).stdout == "set()\n"

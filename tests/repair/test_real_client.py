"""The official 1.x client reads each migrated card, and calls the official server through it."""

import asyncio
import json

import httpx
import pytest
from a2a import types
from a2a.client import ClientConfig, create_client
from a2a.server.request_handlers import DefaultRequestHandler
from a2a.server.routes import create_jsonrpc_routes
from a2a.server.tasks import InMemoryTaskStore
from google.protobuf.json_format import ParseDict
from starlette.applications import Starlette
from starlette.responses import JSONResponse
from starlette.routing import Route

from kit import CARD, card
from old_cards import RICH
from sdk_agent import Tides, say


async def methods_called_through(served_card):
    handler = DefaultRequestHandler(Tides(), InMemoryTaskStore(), ParseDict(card(), types.AgentCard()))
    routes = create_jsonrpc_routes(handler, "/a2a", enable_v0_3_compat=True)
    routes.append(Route("/.well-known/agent-card.json", lambda _: JSONResponse(served_card)))
    methods = []

    async def keep(request):
        if request.method == "POST":
            methods.append(json.loads(request.content)["method"])

    transport = httpx.ASGITransport(Starlette(routes=routes))
    async with httpx.AsyncClient(transport=transport, event_hooks={"request": [keep]}) as http:
        client = await create_client("https://tides.example.com", ClientConfig(httpx_client=http, streaming=False))
        (answer,) = [event async for event in client.send_message(say("answer"))]
    assert answer.message.parts[0].text.startswith("At noon")
    return methods


@pytest.mark.parametrize(
    ("options", "method"), [((), "message/send"), (("--to", "both"), "SendMessage"), (("--to", "1.0"), "SendMessage")]
)
def test_the_client_speaks_the_version_that_the_migration_promised(project, options, method):
    assert project.write({CARD: RICH}).run("migrate", CARD, *options).code == 0
    assert asyncio.run(methods_called_through(json.loads(project.read()))) == [method]

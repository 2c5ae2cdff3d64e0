"""The official a2a-sdk as an ASGI app whose card can say something else than the server does."""

from a2a import types
from a2a.server.request_handlers import DefaultRequestHandler
from a2a.server.routes import create_agent_card_routes, create_jsonrpc_routes, create_rest_routes
from a2a.server.tasks import InMemoryPushNotificationConfigStore, InMemoryTaskStore
from google.protobuf.json_format import ParseDict
from starlette.applications import Starlette
from starlette.responses import JSONResponse

from kit import BEARER, PASSWORD, card, entry, requires
from sdk_agent import Tides

# Nothing may connect to this host. The tests that probe intercept every connection, and show that none does.
PRODUCTION = "https://tides.example.com"
RPC = entry("JSONRPC", url=f"{PRODUCTION}/rpc")
REST = entry("HTTP+JSON", url=f"{PRODUCTION}/rest")
OLD_RPC = RPC | {"protocolVersion": "0.3"}
OLD_REST = REST | {"protocolVersion": "0.3"}
EVERYTHING = {"streaming": True, "pushNotifications": True, "extendedAgentCard": True}
LOGIN = {"securitySchemes": {"login": BEARER}, "securityRequirements": [requires(login=[])]}


def agent_card(*interfaces, **members):
    return card({"supportedInterfaces": list(interfaces or (RPC, REST)), **members})


def as_sdk_card(value):
    return ParseDict(value, types.AgentCard())


class CountingTides(Tides):
    runs = 0

    async def execute(self, context, event_queue):
        self.runs += 1
        await super().execute(context, event_queue)

    async def cancel(self, context, event_queue):
        self.runs += 1
        await super().cancel(context, event_queue)


class Agent:
    """Serves the card `served`, and behaves as the card `actual` says. `guards` is the start of the guarded paths."""

    def __init__(self, served, *, actual=None, rpc="/rpc", rest="/rest", speaks_0_3=False, guards=None, refusal=401):
        self.executor = CountingTides()
        self.requests = []
        self._guards = guards
        self._refusal = refusal
        own = as_sdk_card(actual or served)
        handler = DefaultRequestHandler(
            self.executor,
            InMemoryTaskStore(),
            own,
            push_config_store=InMemoryPushNotificationConfigStore(),
            extended_agent_card=own,
            validate_required_extensions=True,
        )
        routes = create_agent_card_routes(as_sdk_card(served), cache_control="max-age=60")
        if rpc is not None:
            routes += create_jsonrpc_routes(handler, rpc, enable_v0_3_compat=speaks_0_3)
        if rest is not None:
            routes += create_rest_routes(handler, path_prefix=rest, enable_v0_3_compat=speaks_0_3)
        self._app = Starlette(routes=routes)

    async def __call__(self, scope, receive, send):
        app = self._app
        if scope["type"] == "http":
            headers = {name.decode(): value.decode() for name, value in scope["headers"]}
            self.requests.append({"method": scope["method"], "path": scope["path"], "headers": headers})
            is_guarded = self._guards is not None and scope["path"].startswith(self._guards)
            if is_guarded and headers.get("authorization") != f"Bearer {PASSWORD}":
                body = {"detail": f"Not accepted: {headers.get('authorization')}"}
                app = JSONResponse(body, self._refusal, {"WWW-Authenticate": "Bearer"})
        await app(scope, receive, send)

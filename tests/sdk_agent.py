"""The official a2a-sdk as a server on loopback, and its client driving every operation."""

import asyncio
import contextlib
import json
import socket
import threading
import time

import httpx
import uvicorn
from a2a import helpers, types
from a2a.client.transports import JsonRpcTransport, RestTransport
from a2a.server.agent_execution import AgentExecutor
from a2a.server.request_handlers import DefaultRequestHandler
from a2a.server.routes import create_jsonrpc_routes, create_rest_routes
from a2a.server.tasks import InMemoryPushNotificationConfigStore, InMemoryTaskStore, TaskUpdater
from a2a.utils.errors import A2AError
from google.protobuf.json_format import ParseDict
from starlette.applications import Starlette

from kit import BEARER, card, entry

PATHS = {"JSONRPC": "rpc", "HTTP+JSON": "rest"}
EXTENSION = "urn:units"
AGENTS = {
    "full": {"streaming": True, "pushNotifications": True, "extendedAgentCard": True},
    "plain": {},
    "strict": {"extensions": [{"uri": EXTENSION, "required": True}]},
    "default": {"extensions": [{"uri": EXTENSION, "required": True}]},
}
HOOK = "https://hooks.example.com/tides"  # Only stored: the server has no push sender.


def card_of(agent, origin="https://tides.example.com"):
    interfaces = [entry(binding, url=f"{origin}/{agent}/{path}") for binding, path in PATHS.items()]
    return card({"supportedInterfaces": interfaces, "capabilities": AGENTS[agent], "securitySchemes": {"a": BEARER}})


class Tides(AgentExecutor):
    """Does what the message's text says."""

    def __init__(self):
        self.watched = asyncio.Event()

    async def execute(self, context, event_queue):
        order = context.get_user_input()
        if order == "answer":
            await event_queue.enqueue_event(helpers.new_text_message("At noon. 물때 🌊", context_id=context.context_id))
            return
        if not context.current_task:
            await event_queue.enqueue_event(helpers.new_task_from_user_message(context.message))
        task = TaskUpdater(event_queue, context.task_id, context.context_id)
        self.watched.clear()
        await task.start_work()
        if order == "wait":
            await self.watched.wait()
        if order in ("failed", "reject", "requires_input"):
            await getattr(task, order)(task.new_agent_message([types.Part(text="Which harbour?")]))
            return
        await task.add_artifact([types.Part(text="At ")], "times")
        await task.add_artifact([types.Part(text="noon")], "times", append=True, last_chunk=True)
        await task.complete()

    async def cancel(self, context, event_queue):
        await TaskUpdater(event_queue, context.task_id, context.context_id).cancel()


def application(*, speaks_0_3=False):
    executor, routes = Tides(), []
    for agent in AGENTS:
        own = ParseDict(card_of(agent), types.AgentCard())
        handler = DefaultRequestHandler(
            executor,
            InMemoryTaskStore(),
            own,
            push_config_store=InMemoryPushNotificationConfigStore(),
            extended_agent_card=own,
            **({} if agent == "default" else {"validate_input_modes": True, "validate_required_extensions": True}),
        )
        routes += create_jsonrpc_routes(handler, f"/{agent}/rpc", enable_v0_3_compat=speaks_0_3)
        rest = create_rest_routes(handler, path_prefix=f"/{agent}/rest", enable_v0_3_compat=speaks_0_3)
        routes += [one for one in rest if "{tenant}" not in one.path]  # That one would hide the agents after it.
    inner = Starlette(routes=routes)

    async def outer(scope, receive, send):
        async def watch(message):
            await send(message)
            if message.get("body", b"").startswith(b"data:"):
                executor.watched.set()

        await inner(scope, receive, watch)

    return outer


@contextlib.contextmanager
def serving(app):
    """Runs an ASGI app on loopback, and gives its origin."""
    with socket.create_server(("127.0.0.1", 0)) as listener:
        server = uvicorn.Server(uvicorn.Config(app, log_level="critical", timeout_graceful_shutdown=1))
        thread = threading.Thread(target=server.run, args=([listener],), daemon=True)
        thread.start()
        while not server.started and thread.is_alive():
            time.sleep(0.01)
        try:
            yield f"http://127.0.0.1:{listener.getsockname()[1]}"
        finally:
            server.should_exit = True
            thread.join()


def running():
    """A context that gives the server's origin."""
    return serving(application())


def say(order, part=None, **more):
    configuration = more.pop("configuration", {})
    message = {"messageId": f"m-{order}", "role": "ROLE_USER", "parts": [part or {"text": order}], **more}
    return ParseDict({"message": message, "configuration": configuration}, types.SendMessageRequest())


async def drained(stream):
    return [event async for event in stream]


async def refused(call):
    try:
        await call
    except A2AError:
        return
    raise AssertionError("the SDK did not refuse this call")


async def drive_full(client):
    await client.send_message(say("answer"))
    done = (await client.send_message(say("work", configuration={"acceptedOutputModes": ["text/plain"]}))).task
    for order in ("answer", "work", "failed", "reject"):
        await drained(client.send_message_streaming(say(order)))
    asking = (await client.send_message(say("requires_input"))).task
    await client.send_message(say("work", taskId=asking.id, contextId=asking.context_id))
    waiting = (await client.send_message(say("wait", configuration={"returnImmediately": True}))).task
    await drained(client.subscribe(types.SubscribeToTaskRequest(id=waiting.id)))
    open_id = (await client.send_message(say("requires_input"))).task.id
    config = {"task_id": open_id, "id": "c-1"}
    await client.create_task_push_notification_config(types.TaskPushNotificationConfig(url=HOOK, **config))
    await client.get_task_push_notification_config(types.GetTaskPushNotificationConfigRequest(**config))
    await client.list_task_push_notification_configs(types.ListTaskPushNotificationConfigsRequest(task_id=open_id))
    await client.delete_task_push_notification_config(types.DeleteTaskPushNotificationConfigRequest(**config))
    await client.cancel_task(types.CancelTaskRequest(id=open_id))
    await client.get_task(types.GetTaskRequest(id=done.id, history_length=1))
    await client.list_tasks(types.ListTasksRequest(page_size=2, include_artifacts=True, status="TASK_STATE_COMPLETED"))
    await client.list_tasks(types.ListTasksRequest(context_id="nobody"))
    await client.get_extended_agent_card(types.GetExtendedAgentCardRequest())
    await refused(client.get_task(types.GetTaskRequest(id="nothing")))
    await refused(client.cancel_task(types.CancelTaskRequest(id=done.id)))
    await refused(client.send_message(say("work", taskId=done.id)))
    await refused(drained(client.subscribe(types.SubscribeToTaskRequest(id=done.id))))
    await refused(client.send_message(say("look", {"raw": "aGk=", "mediaType": "image/png"})))
    await refused(client.list_tasks(types.ListTasksRequest(page_size=500)))


async def drive_plain(client):
    await refused(drained(client.send_message_streaming(say("work"))))
    await refused(drained(client.subscribe(types.SubscribeToTaskRequest(id="t"))))
    await refused(client.create_task_push_notification_config(types.TaskPushNotificationConfig(task_id="t", url=HOOK)))
    await refused(client.get_extended_agent_card(types.GetExtendedAgentCardRequest()))
    client.httpx_client.headers["A2A-Version"] = "9.0"
    await refused(client.send_message(say("answer")))


async def drive_strict(client):
    await refused(client.send_message(say("answer")))
    client.httpx_client.headers["A2A-Extensions"] = EXTENSION
    await client.send_message(say("answer"))


async def drive_default(client):
    await client.send_message(say("answer"))
    client.httpx_client.headers["A2A-Extensions"] = EXTENSION
    await client.send_message(say("look", {"raw": "aGk=", "mediaType": "image/png"}))


def _content(message):
    if "event-stream" in message.headers.get("content-type", ""):
        return {"events": [json.loads(line[5:]) for line in message.text.splitlines() if line.startswith("data:")]}
    return {"body": json.loads(message.content)} if message.content else {}


def exchange_of(response):
    request = response.request
    sent = {"method": request.method, "url": str(request.url), "headers": dict(request.headers)}
    received = {"status": response.status_code, "headers": dict(response.headers)}
    return {"request": sent | _content(request), "response": received | _content(response)}


def record(origin, agent, binding):
    """Drives one agent, and gives the calls as an exchange file."""
    exchanges = []

    async def keep(response):
        await response.aread()
        exchanges.append(exchange_of(response))

    async def drive():
        hooks = {"response": [keep]}
        async with httpx.AsyncClient(headers={"A2A-Version": "1.0"}, event_hooks=hooks, trust_env=False) as http:
            transport = JsonRpcTransport if binding == "JSONRPC" else RestTransport
            # The client would not ask for the extended card of an agent that does not offer it.
            believed = ParseDict(card_of("full"), types.AgentCard())
            driver = {"full": drive_full, "plain": drive_plain, "strict": drive_strict, "default": drive_default}[agent]
            await driver(transport(http, believed, f"{origin}/{agent}/{PATHS[binding]}"))

    asyncio.run(drive())
    return exchanges

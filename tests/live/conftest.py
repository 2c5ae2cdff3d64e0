import contextlib
import socket

import pytest

from sdk_agent import serving


@pytest.fixture
def connections(monkeypatch):
    """Each host and port that cardlint tries. A name under .example goes to loopback, and any other is refused."""
    tried = []
    connect = socket.create_connection

    def intercept(address, *arguments, **options):
        host, port = address
        tried.append(f"{host}:{port}")
        if host != "127.0.0.1" and not host.endswith(".example"):
            raise ConnectionRefusedError("The test did not start this server.")
        return connect(("127.0.0.1", port), *arguments, **options)

    monkeypatch.setattr(socket, "create_connection", intercept)
    monkeypatch.setenv("no_proxy", "*")
    return tried


@pytest.fixture
def start(connections):
    """Runs an Agent on loopback and gives its origin. Afterwards, no agent has run and no other origin was asked."""
    agents, origins = [], set()
    with contextlib.ExitStack() as servers:

        def start_agent(agent):
            origin = servers.enter_context(serving(agent))
            agents.append(agent)
            origins.add(origin.removeprefix("http://"))
            return origin

        yield start_agent
    assert [agent.executor.runs for agent in agents] == [0] * len(agents)
    assert set(connections) <= origins

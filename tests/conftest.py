import http.server
import os
import sysconfig
import threading

import pytest
from hypothesis import HealthCheck, settings

from kit import Project

# CARDLINT_FUZZ=20000 runs the property tests at length, on new inputs each time.
_LONG = int(os.environ.get("CARDLINT_FUZZ", "0"))
settings.register_profile(
    "cardlint",
    max_examples=_LONG or 150,
    derandomize=not _LONG,
    deadline=None,
    database=None,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("cardlint")


@pytest.fixture(scope="session", autouse=True)
def _own_environment():
    """Neither the machine's git config nor a surrounding hook or workflow may reach into a test."""
    with pytest.MonkeyPatch.context() as patch:
        for name in list(os.environ):
            if name.startswith(("GIT_", "GITHUB_", "PRE_COMMIT", "CARDLINT_")) and name != "GIT_SSL_CAINFO":
                patch.delenv(name)
        patch.setenv("PATH", sysconfig.get_path("scripts"), prepend=os.pathsep)  # The venv need not be activated.
        patch.setenv("GIT_CONFIG_GLOBAL", os.devnull)
        patch.setenv("GIT_CONFIG_NOSYSTEM", "1")
        patch.setenv("no_proxy", "127.0.0.1,localhost")
        for role in ("AUTHOR", "COMMITTER"):
            patch.setenv(f"GIT_{role}_NAME", "test")
            patch.setenv(f"GIT_{role}_EMAIL", "test@example.com")
        yield


@pytest.fixture
def project(tmp_path):
    return Project(tmp_path.resolve() / "project")


@pytest.fixture
def serve():
    """Starts a loopback server that gives each request to a function, and returns its URL."""
    servers = []

    def start(answer):
        class Handler(http.server.BaseHTTPRequestHandler):
            def handle_any(self):
                body = self.rfile.read(int(self.headers.get("content-length", 0)))
                status, headers, content = answer(self.command, self.path, self.headers, body)
                self.send_response(status)
                for name, value in headers.items():
                    self.send_header(name, value)
                self.end_headers()
                for piece in [content] if isinstance(content, bytes) else content:
                    self.wfile.write(piece)

            do_GET = do_POST = do_PATCH = handle_any

            def log_message(self, *_):
                pass

        server = http.server.ThreadingHTTPServer(("127.0.0.1", 0), Handler)
        server.handle_error = lambda *_: None
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        servers.append(server)
        return f"http://127.0.0.1:{server.server_port}"

    yield start
    for server in servers:
        server.shutdown()
        server.server_close()

"""Builders for cards and traffic, and a project folder in which to run cardlint."""

import contextlib
import copy
import io
import json
import re
import subprocess
import sys
from pathlib import Path
from typing import NamedTuple
from urllib.parse import unquote

from cardlint.cli.main import main
from cardlint.spec.jws import encode

ROOT = Path(__file__).resolve().parent.parent
COMMAND = [sys.executable, "-m", "cardlint"]
CARD = "agent-card.json"
URL = "https://tides.example.com/a2a"
GONE = object()
# Made at run time, so that no scanner takes this repository for a leak.
TOKEN = "gh" + "p_" + "Zr41mXw09LkD2vq7" * 2 + "Ab3d"
PASSWORD = "q7Zr41" + "mXw09LkD2v"

BEARER = {"httpAuthSecurityScheme": {"scheme": "Bearer"}}
API_KEY = {"apiKeySecurityScheme": {"location": "header", "name": "X-Tide-Pass"}}
FLOW = {"tokenUrl": "https://id.example.com/token", "scopes": {"read": "Read", "write": "Write"}}
OAUTH = {"oauth2SecurityScheme": {"flows": {"clientCredentials": FLOW}}}


def changed(value, changes):
    """A copy with each slash-separated path set. GONE removes it, and a last step of + appends."""
    value = json.loads(json.dumps(value))  # deepcopy would keep an object that stands in two places as one.
    for path, new in changes.items():
        *parents, last = [int(step) if step.isdigit() else step for step in path.split("/")]
        owner = value
        for step in parents:
            owner = owner[step]
        if new is GONE:
            del owner[last]
        elif last == "+":
            owner.append(copy.deepcopy(new))
        else:
            owner[last] = copy.deepcopy(new)
    return value


def entry(binding="JSONRPC", version="1.0", url=URL, **more):
    return {"url": url, "protocolBinding": binding, "protocolVersion": version, **more}


def skill(name, **more):
    return {"id": name, "name": name.title(), "description": f"Tells the {name} tide.", "tags": ["tides"], **more}


def card(changes=None):
    content = {
        "name": "Tides",
        "description": "Tide times.",
        "version": "1.4.0",
        "supportedInterfaces": [entry()],
        "capabilities": {"streaming": True},
        "defaultInputModes": ["text/plain"],
        "defaultOutputModes": ["text/plain"],
        "skills": [skill("high"), skill("low")],
    }
    return changed(content, changes or {})


FIRST = "supportedInterfaces/0"
DUAL = {"supportedInterfaces/+": entry(version="0.3"), "url": URL, "protocolVersion": "0.3.0"}
SMALLER = card({"skills/1": GONE})


def old_card(changes=None):
    return changed(card({"supportedInterfaces": GONE, "url": URL, "protocolVersion": "0.3.0"}), changes or {})


def requires(**scopes):
    return {"schemes": {name: {"list": wanted} for name, wanted in scopes.items()}}


def signature(kid="k"):
    """Well formed, and made by no key."""
    return {
        "protected": encode(json.dumps({"alg": "ES256", "typ": "JOSE", "kid": kid}).encode()),
        "signature": "A" * 86,
    }


def full_card():
    """A valid card with every field."""
    code = {
        **FLOW,
        "authorizationUrl": "https://id.example.com/auth",
        "refreshUrl": "https://id.example.com/r",
        "pkceRequired": True,
    }
    device = {**FLOW, "deviceAuthorizationUrl": "https://id.example.com/device"}
    modes = {"inputModes": ["text/plain", "image/*"], "outputModes": ["application/json", "text/plain"]}
    return card(
        {
            "supportedInterfaces/+": entry("HTTP+JSON", url=f"{URL}/rest", tenant="north"),
            "provider": {"organization": "Harbour", "url": "https://example.com"},
            "documentationUrl": "https://example.com/docs",
            "iconUrl": "https://example.com/icon.png",
            "capabilities/pushNotifications": True,
            "capabilities/extendedAgentCard": True,
            "capabilities/extensions": [
                {"uri": "urn:units", "description": "Units", "required": True, "params": {"a_b": 1}}
            ],
            "securitySchemes": {
                "bearer": {"httpAuthSecurityScheme": {"scheme": "Bearer", "bearerFormat": "JWT", "description": "d"}},
                "key": API_KEY,
                "machine": OAUTH,
                "code": {"oauth2SecurityScheme": {"flows": {"authorizationCode": code}, "oauth2MetadataUrl": URL}},
                "device": {"oauth2SecurityScheme": {"flows": {"deviceCode": device}}},
                "oidc": {"openIdConnectSecurityScheme": {"openIdConnectUrl": "https://id.example.com/oidc"}},
                "tls": {"mtlsSecurityScheme": {"description": "d"}},
            },
            "securityRequirements": [requires(machine=["read"]), requires(key=[], tls=[])],
            "skills/0": skill(
                "high",
                tags=["tides", "sea"],
                examples=["When?"],
                securityRequirements=[requires(code=["read", "write"])],
                **modes,
            ),
        }
    )


def message(changes=None):
    return changed({"messageId": "m-1", "role": "ROLE_USER", "parts": [{"text": "Next tide?"}]}, changes or {})


def task(state="COMPLETED", **more):
    return {"id": "t-1", "contextId": "c-1", "status": {"state": f"TASK_STATE_{state}"}, **more}


def update(state, **more):
    return {"statusUpdate": {"taskId": "t-1", "contextId": "c-1", "status": {"state": f"TASK_STATE_{state}"}, **more}}


def rpc(method="SendMessage", params=None):
    return {"jsonrpc": "2.0", "id": 7, "method": method, "params": {"message": message()} if params is None else params}


def result(value):
    return {"jsonrpc": "2.0", "id": 7, "result": value}


def refusal(code):
    return {"jsonrpc": "2.0", "id": 7, "error": {"code": code, "message": "No"}}


def call(body=None, reply=None, url=URL, method="POST", status=200, headers=None):
    request = {"method": method, "url": url, "headers": {"A2A-Version": "1.0"} if headers is None else headers}
    exchange = {"request": request | ({} if body is None else {"body": body})}
    return exchange | ({} if reply is None else {"response": {"status": status, "body": reply}})


def text(value):
    return json.dumps(value, indent=2, ensure_ascii=False) + "\n"


def position(content, needle):
    """The line and column where a needle starts."""
    before = content[: content.index(needle)]
    return before.count("\n") + 1, len(before.rpartition("\n")[2]) + 1


def workflow_commands(log):
    """What the runner would take for a command."""
    commands = []
    for row in re.split(r"[\r\n]", log):
        if found := re.match(r"\s*::(\S+?)(?: (.*?))?::(.*)", row):
            pairs = (pair.split("=", 1) for pair in (found[2] or "").split(",") if "=" in pair)
            commands.append({"level": found[1], "message": unquote(found[3])} | {k: unquote(v) for k, v in pairs})
    return commands


class Outcome(NamedTuple):
    code: int
    out: str
    err: str


class Project:
    def __init__(self, folder):
        self.folder = folder
        folder.mkdir(parents=True, exist_ok=True)

    def write(self, files):
        for name, content in files.items():
            path = self.folder / name
            path.parent.mkdir(parents=True, exist_ok=True)
            if content is GONE:
                path.unlink()
            else:
                content = content if isinstance(content, str | bytes) else text(content)
                path.write_bytes(content if isinstance(content, bytes) else content.encode(errors="backslashreplace"))
        return self

    def read(self, name=CARD):
        return (self.folder / name).read_bytes().decode()

    def run(self, *words, cwd="."):
        out, err = io.TextIOWrapper(io.BytesIO(), encoding="utf-8"), io.StringIO()
        with contextlib.chdir(self.folder / cwd), contextlib.redirect_stdout(out), contextlib.redirect_stderr(err):
            code = main(words)
        out.flush()
        assert code != 3, err.getvalue()
        return Outcome(code, out.buffer.getvalue().decode(), err.getvalue())

    def report(self, *words, cwd="."):
        outcome = self.run(*(words or ["check"]), "--format", "json", cwd=cwd)
        assert outcome.code in (0, 1), outcome.err
        report = json.loads(outcome.out)
        assert report["ok"] == (outcome.code == 0)
        return report

    def findings(self, *words):
        return [{**f, "target": r["target"]} for r in self.report(*words)["reports"] for f in r["findings"]]

    def found(self, *words):
        """Every finding but the notes, as "rule path"."""
        return sorted(f"{f['rule']} {f['path']}".strip() for f in self.findings(*words) if f["level"] != "note")

    def changes(self, *words, cwd="."):
        return [change for report in self.report(*words, cwd=cwd)["reports"] for change in report["changes"]]

    def git(self, *words):
        return subprocess.run(
            ["git", *words], cwd=self.folder, check=True, capture_output=True, text=True
        ).stdout.strip()

    def commit(self, files, *init):
        if not (self.folder / ".git").exists():
            self.git("init", "-q", "-b", "main", *init)
        self.write(files)
        self.git("add", "-A")
        self.git("commit", "-qm", "change", "--allow-empty")
        return self.git("rev-parse", "HEAD")

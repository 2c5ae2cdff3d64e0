"""Seeded cards and traffic of any size, for the benchmark."""

import json
import random
import subprocess
from collections.abc import Callable
from pathlib import Path
from typing import Any

WORDS = """invoice route forecast ledger summary ticket contract shipment review booking harbour payment inventory
schedule report customer order refund policy search translate image document table chart answer plan check
the a of for with from and to each every recent open monthly given returns finds builds explains""".split()  # noqa: SIM905
MODES = ["text/plain", "application/json", "text/markdown", "image/png", "application/pdf"]


def sentence(rng: random.Random, least: int, most: int) -> str:
    return " ".join(rng.choices(WORDS, k=rng.randint(least, most))).capitalize() + "."


def card(seed: int, skills: int | None = None) -> dict[str, Any]:
    """A valid card with 2 to 6 skills. Half have security, and a third a second interface."""
    rng = random.Random(seed)
    host = f"https://{rng.choice(WORDS)}-{seed}.example.com"
    interfaces = [{"url": f"{host}/a2a", "protocolBinding": "JSONRPC", "protocolVersion": "1.0"}]
    if seed % 3 == 1:
        interfaces.append({"url": f"{host}/rest", "protocolBinding": "HTTP+JSON", "protocolVersion": "1.0"})
    content: dict[str, Any] = {
        "name": f"{rng.choice(WORDS).title()} Agent {seed}",
        "description": sentence(rng, 10, 30),
        "version": f"{rng.randint(1, 4)}.{rng.randint(0, 20)}.{rng.randint(0, 9)}",
        "provider": {"organization": f"{rng.choice(WORDS).title()} Ltd", "url": host},
        "supportedInterfaces": interfaces,
        "capabilities": {"streaming": True, "pushNotifications": rng.random() < 0.5},
        "defaultInputModes": MODES[: rng.randint(1, 3)],
        "defaultOutputModes": MODES[: rng.randint(1, 3)],
        "skills": [
            {
                "id": f"{rng.choice(WORDS)}-{index}",
                "name": sentence(rng, 2, 3)[:-1],
                "description": sentence(rng, 8, 24),
                "tags": rng.sample(WORDS, rng.randint(1, 4)),
                "examples": [sentence(rng, 4, 10) for _ in range(rng.randint(1, 2))],
                **({"inputModes": rng.sample(MODES, 2)} if rng.random() < 0.3 else {}),
            }
            for index in range(skills or rng.randint(2, 6))
        ],
    }
    if seed % 2:
        flow = {"tokenUrl": f"{host}/token", "scopes": {"read": "Read", "write": "Write"}}
        content["securitySchemes"] = {"login": {"oauth2SecurityScheme": {"flows": {"clientCredentials": flow}}}}
        content["securityRequirements"] = [{"schemes": {"login": {"list": ["read"]}}}]
    return content


def faulty_card(seed: int) -> dict[str, Any]:
    """Two errors that any schema validator finds."""
    content = card(seed)
    content["skills"][seed % 2]["inputSchema"] = {"type": "object"}
    content["capabilities"]["streaming"] = "true"
    return content


def old_card(seed: int, skills: int | None = None) -> dict[str, Any]:
    content = card(seed * 2, skills)
    return {"url": content.pop("supportedInterfaces")[0]["url"], "protocolVersion": "0.3.0", **content}


def write(path: Path, content: Any) -> Path:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(content if isinstance(content, str) else json.dumps(content, indent=2) + "\n", encoding="utf-8")
    return path


def events(count: int) -> list[dict[str, Any]]:
    ids = {"taskId": "t-1", "contextId": "c-1"}
    rng = random.Random(count)
    chunks = [
        {
            "artifactUpdate": {
                **ids,
                "append": bool(n),
                "artifact": {"artifactId": "a", "parts": [{"text": sentence(rng, 3, 9)}]},
            }
        }
        for n in range(count - 2)
    ]
    first = {"task": {"id": "t-1", "contextId": "c-1", "status": {"state": "TASK_STATE_WORKING"}}}
    return [first, *chunks, {"statusUpdate": {**ids, "status": {"state": "TASK_STATE_COMPLETED"}}}]


def exchanges(count: int, url: str) -> list[dict[str, Any]]:
    rng = random.Random(count)
    found = []
    for n in range(count):
        message = {"messageId": f"m-{n}", "role": "ROLE_USER", "parts": [{"text": sentence(rng, 20, 60)}]}
        artifact = {"artifactId": "a", "parts": [{"text": sentence(rng, 60, 200)}]}
        task = {"id": f"t-{n}", "contextId": "c", "status": {"state": "TASK_STATE_COMPLETED"}, "artifacts": [artifact]}
        body = {"jsonrpc": "2.0", "id": n, "method": "SendMessage", "params": {"message": message}}
        headers = {"Content-Type": "application/json", "A2A-Version": "1.0", "Authorization": "Bearer test-token"}
        response = {"status": 200, "body": {"jsonrpc": "2.0", "id": n, "result": {"task": task}}}
        found.append(
            {"request": {"method": "POST", "url": url, "headers": headers, "body": body}, "response": response}
        )
    return found


def fixture(form: str, count: int, url: str) -> str:
    """The text of a fixture with `count` events or calls, by its file's suffix."""
    if form == "sse":
        return "".join(f"data: {json.dumps({'jsonrpc': '2.0', 'id': 1, 'result': e})}\n\n" for e in events(count))
    if form == "jsonl":
        return "".join(json.dumps(event) + "\n" for event in events(count))
    calls = exchanges(count, url)
    if form == "json":
        return json.dumps(calls, indent=2)
    sent = [(call["request"]["headers"], json.dumps(call["request"]["body"])) for call in calls]
    replies = [json.dumps(call["response"]["body"]) for call in calls]
    if form == "http":
        lines = [
            "".join(f"{name}: {value}\n" for name, value in headers.items()) + f"\n{body}\n" for headers, body in sent
        ]
        return f"@url = {url}\n" + "".join(f"\n###\nPOST {{{{url}}}}\n{rest}" for rest in lines)
    if form == "har":
        entries = [
            {
                "request": {
                    "method": "POST",
                    "url": url,
                    "headers": [{"name": name, "value": value} for name, value in headers.items()],
                    "postData": {"mimeType": "application/json", "text": body},
                },
                "response": {"status": 200, "headers": [], "content": {"mimeType": "application/json", "text": reply}},
            }
            for (headers, body), reply in zip(sent, replies, strict=True)
        ]
        return json.dumps({"log": {"version": "1.2", "entries": entries}}, indent=2)
    import yaml

    interactions = [
        {
            "request": {"method": "POST", "uri": url, "headers": {k: [v] for k, v in headers.items()}, "body": body},
            "response": {"status": {"code": 200, "message": "OK"}, "headers": {}, "body": {"string": reply}},
        }
        for (headers, body), reply in zip(sent, replies, strict=True)
    ]
    return str(yaml.dump({"interactions": interactions, "version": 1}, Dumper=yaml.CSafeDumper))


def with_new_skill(content: dict[str, Any]) -> dict[str, Any]:
    return {**content, "skills": [*content["skills"], {**content["skills"][0], "id": "new"}]}


def python_card(content: dict[str, Any]) -> str:
    """A server's module that builds the card with a2a-sdk, but for its security."""
    skills = "".join(
        f"        AgentSkill(id={skill['id']!r}, name={skill['name']!r}, description={skill['description']!r},"
        f" tags={skill['tags']!r}),\n"
        for skill in content["skills"]
    )
    return f"""import os

from a2a.types import AgentCapabilities, AgentCard, AgentInterface, AgentSkill

MODES = {content["defaultInputModes"]!r}
URL = os.environ["PUBLIC_URL"] + "/a2a"

card = AgentCard(
    name={content["name"]!r},
    description={content["description"]!r},
    version={content["version"]!r},
    supported_interfaces=[AgentInterface(url=URL, protocol_binding="JSONRPC", protocol_version="1.0")],
    capabilities=AgentCapabilities(streaming=True),
    default_input_modes=MODES,
    default_output_modes=MODES,
    skills=[
{skills}    ],
)
"""


def write_all(folder: Path, files: dict[str, Any]) -> Path:
    for name, content in files.items():
        write(folder / name, content)
    return folder


def many_cards(make: Callable[[int], Any], *, seed: int, count: int) -> dict[str, Any]:
    return {f"cards/{number // 1000}/{number}.json": make(seed + number) for number in range(count)}


def git(folder: Path, *words: str) -> None:
    settings = ["-c", "user.name=benchmark", "-c", "user.email=benchmark@example.com", "-c", "gc.auto=0"]
    subprocess.run(["git", *settings, *words], cwd=folder, check=True)


def repository(folder: Path, *, committed: dict[str, Any], staged: dict[str, Any]) -> Path:
    """A repository on a branch that is one commit ahead of origin/main, with an edit staged."""
    write_all(folder, committed)
    git(folder, "init", "-q", "-b", "main")
    git(folder, "add", "-A")
    git(folder, "commit", "-qm", "first")
    git(folder, "update-ref", "refs/remotes/origin/main", "HEAD")
    git(folder, "commit", "-qm", "second", "--allow-empty")
    write_all(folder, staged)
    git(folder, "add", "-A")
    return folder

"""Times cardlint against check-jsonschema and ajv-cli, whole process, and prints ratios of medians.

    python scripts/benchmark.py [--runs N] [--seed N] [--ajv PATH] [targets] [features]

The commands of a row run in turn, so that a busy machine slows both. Nothing is cached between runs. It needs
`cardlint` and `check-jsonschema` on PATH, and npm unless --ajv is given. Unix only.
"""

import argparse
import json
import os
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any, NamedTuple

import samples

ROOT = Path(__file__).resolve().parent.parent
CARD = "agent-card.json"


class Command(NamedTuple):
    words: list[str]
    folder: Path
    exit: int = 0
    before: Callable[[], object] | None = None
    environment: dict[str, str] | None = None


class Timing(NamedTuple):
    seconds: float
    megabytes: float


def run_once(command: Command) -> Timing:
    """A small launcher does the timing: a child's peak memory counts that of the process that forked it."""
    if command.before:
        command.before()
    launcher = (
        "import os, sys, time; start = time.perf_counter(); quiet = [(os.POSIX_SPAWN_OPEN, n, os.devnull, 1, 0) for n"
        " in (1, 2)]; _, status, usage = os.wait4(os.posix_spawnp(sys.argv[1], sys.argv[1:], os.environ, file_actions="
        "quiet), 0); print(time.perf_counter() - start, os.waitstatus_to_exitcode(status), usage.ru_maxrss)"
    )
    environment = os.environ | (command.environment or {})
    output = subprocess.check_output(
        [sys.executable, "-S", "-c", launcher, *command.words], cwd=command.folder, env=environment
    )
    seconds, status, peak = map(float, output.split())
    if status != command.exit:
        sys.exit(f"{' '.join(command.words[:6])} in {command.folder} gave exit {status:g}, not {command.exit}")
    return Timing(seconds, peak / (1e6 if sys.platform == "darwin" else 1e3))


def measure(runs: int, *commands: Command) -> list[Timing]:
    """The median of each command, after one round that is not counted."""
    rounds = [[run_once(command) for command in commands] for _ in range(runs + 1)][1:]
    return [Timing(*map(statistics.median, zip(*column, strict=True))) for column in zip(*rounds, strict=True)]


def git(folder: Path, *words: str) -> str:
    who = ["-c", "user.name=benchmark", "-c", "user.email=benchmark@example.com", "-c", "gc.auto=0"]
    return subprocess.check_output(["git", *who, *words], cwd=folder, text=True).strip()


def repository(folder: Path, files: dict[str, Any], staged: dict[str, Any]) -> Path:
    for name, content in files.items():
        samples.write(folder / name, content)
    git(folder, "init", "-q", "-b", "main")
    git(folder, "add", "-A")
    git(folder, "commit", "-qm", "first")
    git(folder, "update-ref", "refs/remotes/origin/main", "HEAD")
    git(folder, "commit", "-qm", "second", "--allow-empty")
    for name, content in staged.items():
        samples.write(folder / name, content)
    git(folder, "add", "-A")
    return folder


def cards(folder: Path, make: Callable[[int], Any], seed: int, count: int) -> list[str]:
    names = [f"cards/{n // 1000}/{n}.json" for n in range(count)]
    for n, name in enumerate(names):
        samples.write(folder / name, make(seed + n))
    return names


def with_new_skill(card: dict[str, Any]) -> dict[str, Any]:
    return {**card, "skills": [*card["skills"], {**card["skills"][0], "id": "new"}]}


def targets(top: Path, runs: int, seed: int, ajv: str) -> Iterator[str]:
    bundle = json.loads((ROOT / "schemas/a2a-1.0.1.json").read_text(encoding="utf-8"))
    schema = str(samples.write(top / "schema.json", {**bundle, "$ref": "#/$defs/AgentCard"}))
    peer = ["check-jsonschema", "--schemafile", schema]

    def row(work: str, goal: float, name: str, ours: Command, theirs: Command, count: int = runs) -> str:
        mine, other = measure(count, ours, theirs)
        ratio = mine.seconds / other.seconds
        times = f"{mine.seconds:.3f} s, {mine.megabytes:.0f} MB | {name}: {other.seconds:.3f} s"
        return f"| {work} | {times} | {ratio:.2f} | {goal:g}{'' if ratio <= goal else ', missed'} |"

    yield "| Work | cardlint | Against | Ratio | Goal |\n|---|---|---|---|---|"
    one = repository(top / "one", {CARD: samples.card(seed)}, {CARD: with_new_skill(samples.card(seed))})
    generic = Command([*peer, CARD], one)
    yield row("One valid card", 0.33, peer[0], Command(["cardlint", "check", CARD], one), generic)
    yield row("The hook on one changed card", 0.5, peer[0], Command(["cardlint", "hook", CARD], one), generic)
    cards(valid := top / "valid", samples.card, seed, 1000)
    theirs = Command(
        [ajv, "validate", "--spec=draft2020", "--strict=false", "-s", schema, "-d", "cards/*/*.json"], valid
    )
    yield row("1,000 valid cards", 0.5, "ajv-cli", Command(["cardlint", "check"], valid), theirs)
    names = cards(faulty := top / "faulty", samples.faulty_card, seed, 1000)
    ours = Command(["cardlint", "check"], faulty, 1)
    yield row("1,000 cards with two errors each", 0.5, peer[0], ours, Command([*peer, *names], faulty, 1))
    many = []
    for count in (100_000, 10_000):
        cards(top / str(count), samples.card, seed, count)
        many.append(Command(["cardlint", "check"], top / str(count)))
    yield row("100,000 cards", 12, "10,000", *many, count=3)
    hooks = []
    for count in (50_000, 10):
        files = {f"src/{n % 500}/{n}.{'py' if n % 10 else 'json'}": f"[{n}]" for n in range(count)}
        folder = repository(top / f"repo-{count}", {CARD: samples.card(seed), **files}, {"package.json": {"name": "x"}})
        hooks.append(Command(["cardlint", "hook", "package.json"], folder))
    yield row("The hook with no A2A file, among 50,000", 1.5, "among 10", *hooks)


def signed(card: dict[str, Any], folder: Path) -> dict[str, Any]:
    from joserfc import jwk, jws

    key = jwk.ECKey.generate_key("P-256", {"kid": "k"})
    samples.write(folder / "keys.jwks", {"keys": [key.as_dict(private=False)]})
    payload = subprocess.check_output(["cardlint", "canonical", "-"], input=json.dumps(card).encode())
    protected, _, signature = jws.serialize_compact({"alg": "ES256", "typ": "JOSE", "kid": "k"}, payload, key).split(
        "."
    )
    return {**card, "signatures": [{"protected": protected, "signature": signature}]}


def features(top: Path, runs: int, seed: int) -> Iterator[str]:
    def row(work: str, size: str, small: Command, large: Command) -> str:
        (little,), (big,) = measure(runs, small), measure(1, large)
        return f"| {work} | {little.seconds:.2f} s | {size} | {big.seconds:.2f} s, {big.megabytes:.0f} MB |"

    def place(files: dict[str, Any], *words: str, exit: int = 0) -> Command:
        folder = Path(tempfile.mkdtemp(dir=top))

        def lay() -> None:
            for name, content in files.items():
                samples.write(folder / name, content)

        lay()
        return Command(["cardlint", *words], folder, exit, lay if {"--fix", "migrate"} & set(words) else None)

    yield "| Work | Small | Large input | Large |\n|---|---|---|---|"
    card = samples.card(seed)
    url = card["supportedInterfaces"][0]["url"]
    sizes = [("sse", 10_000), ("sse", 100_000), ("jsonl", 100_000), ("har", 2_200), ("har", 22_000)]
    for form, count in [*sizes, ("json", 10_000), ("http", 10_000), ("yaml", 10_000)]:
        small, large = ({CARD: card, f"f.{form}": samples.fixture(form, n, url)} for n in (3, count))
        size = f"{count:,} {'events' if form in ('sse', 'jsonl') else 'calls'}, {len(large[f'f.{form}']) / 1e6:.0f} MB"
        yield row(f"A .{form} fixture", size, place(small, "check"), place(large, "check"))
    pair = samples.card(seed), samples.card(seed, 10_000)
    yield row("`check`", "10,000 skills", *(place({CARD: c}, "check") for c in pair))
    edits = ({"a.json": c, "b.json": {**c, "skills": c["skills"][1::2]}} for c in pair)
    yield row(
        "`diff`, half the skills removed",
        "10,000 skills",
        *(place(f, "diff", "a.json", "b.json", exit=1) for f in edits),
    )
    slips = [json.dumps(c).replace('"tags"', '"Tags"') for c in pair]
    yield row("`--fix`, a slip in each skill", "10,000 skills", *(place({CARD: s}, "check", "--fix") for s in slips))
    yield row(
        "`migrate`",
        "10,000 skills",
        *(place({CARD: samples.old_card(seed, n)}, "migrate", CARD) for n in (None, 10_000)),
    )
    verified = [place({}, "check", "--jwks", "keys.jwks") for _ in pair]
    for command, content in zip(verified, pair, strict=True):
        samples.write(command.folder / CARD, signed(content, command.folder))
    yield row("`--jwks`", "10,000 skills", *verified)
    for name in ("text", "json", "github", "markdown", "sarif", "junit"):
        commands = (place({CARD: text}, "check", "--format", name, exit=1) for text in slips)
        yield row(f"`--format {name}`", "10,000 findings on one line", *commands)
    long = ({CARD: {**card, "description": "A key, token or secret = ey@sk-. " * n}} for n in (1, 300_000))
    yield row("The secret patterns", "a 10 MB string", *(place(files, "check") for files in long))
    other = (
        {CARD: card, "data.json": json.dumps([{"n": n, "text": "x" * 80} for n in range(c)])} for c in (1, 500_000)
    )
    yield row("An unrelated JSON file", "50 MB", *(place(files, "check") for files in other))
    changed = []
    for count in (1, 1000):
        before = {f"agents/{n}/{CARD}": samples.card(seed + n) for n in range(count)}
        after = {name: with_new_skill(content) for name, content in before.items()}
        changed.append((repository(top / f"changed-{count}", before, after), list(before)))
    yield row(
        "The hook", "1,000 changed cards", *(Command(["cardlint", "hook", *names], folder) for folder, names in changed)
    )
    event = {
        "GITHUB_EVENT_NAME": "workflow_dispatch",
        "CARDLINT_BASE": "HEAD",
        "RUNNER_TEMP": str(runner := top / "runner"),
    }
    runner.mkdir()
    yield row(
        "The Action, installed",
        "1,000 changed cards",
        *(Command(["cardlint", "action"], f, 0, None, event) for f, _ in changed),
    )

    def empty_runner() -> None:
        shutil.rmtree(runner)
        runner.mkdir()

    script = ["bash", str(ROOT / "scripts/action.sh")]
    yield row(
        "The Action with its cold install",
        "1,000 changed cards",
        *(Command(script, f, 0, empty_runner, event) for f, _ in changed),
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("parts", nargs="*", default=["targets"], help="targets (default), features, or both")
    parser.add_argument("--runs", type=int, default=11)
    parser.add_argument("--seed", type=int, default=int(time.time()) % 1_000_000, help="default: a new one each time")
    parser.add_argument("--ajv")
    arguments = parser.parse_args()
    print(f"Seed {arguments.seed}, {arguments.runs} runs, Python {sys.version.split()[0]}, {os.cpu_count()} cores.\n")
    with tempfile.TemporaryDirectory() as name:
        top = Path(name).resolve()
        if "targets" in arguments.parts:
            if not arguments.ajv:
                subprocess.run(["npm", "install", "--silent", "--prefix", str(top / "npm"), "ajv-cli@5"], check=True)
            for line in targets(
                top, arguments.runs, arguments.seed, arguments.ajv or str(top / "npm/node_modules/.bin/ajv")
            ):
                print(line, flush=True)
        if "features" in arguments.parts:
            for line in features(top, min(arguments.runs, 5), arguments.seed):
                print(line, flush=True)


if __name__ == "__main__":
    main()

"""Times cardlint against the tools that people would pick instead, whole process, and prints ratios of medians.

    python scripts/benchmark.py [--runs N] [--seed N] [--ajv PATH] [targets] [features]

It needs `cardlint`, `check-jsonschema` and `ruff` on PATH, and npm unless --ajv is given. Linux only.
"""

import argparse
import json
import os
import shutil
import subprocess
import sys
import sysconfig
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import samples
from benchmark_features import feature_table
from timing import Command, measure

ROOT = Path(__file__).resolve().parent.parent
CARD = "agent-card.json"
SOURCE_FILES = 3000


class Contest(NamedTuple):
    work: str
    ours: Command
    rival: str
    theirs: Command
    limit: float
    most_runs: int = 1000


def cardlint(folder: Path, *words: str, exit: int = 0) -> Command:
    return Command(["cardlint", *words], folder, exit=exit)


def one_card_contests(top: Path, *, seed: int, schema: str) -> Iterator[Contest]:
    card = samples.card(seed)
    committed = {CARD: card, "server.py": samples.python_card(samples.card(seed + 1)), "app.py": "print(1)\n"}
    edits = {
        "app.py": "print(2)\n",
        CARD: samples.with_new_skill(card),
        "server.py": samples.python_card(samples.with_new_skill(samples.card(seed + 1))),
    }
    folders = {name: samples.repository(top / name, committed=committed, staged={name: edits[name]}) for name in edits}
    theirs = Command(["check-jsonschema", "--schemafile", schema, CARD], folders[CARD])
    for work, command, name, limit in (
        ("The hook on a commit with no card", "hook", "app.py", 0.2),
        ("One JSON card", "check", CARD, 0.16),
        ("The hook on one changed card, with its diff", "hook", CARD, 0.33),
        ("The hook on one changed card in Python", "hook", "server.py", 0.4),
    ):
        ours = cardlint(folders[name], command, name)
        yield Contest(work=work, ours=ours, rival="check-jsonschema, one card", theirs=theirs, limit=limit)


def many_card_contests(top: Path, *, seed: int, schema: str, ajv: str) -> Iterator[Contest]:
    valid = samples.write_all(top / "valid", samples.many_cards(samples.card, seed=seed, count=1000))
    theirs = Command(
        [ajv, "validate", "--spec=draft2020", "--strict=false", "-s", schema, "-d", "cards/*/*.json"], valid
    )
    yield Contest(work="1,000 valid cards", ours=cardlint(valid, "check"), rival="ajv-cli", theirs=theirs, limit=0.3)
    files = samples.many_cards(samples.faulty_card, seed=seed, count=1000)
    faulty = samples.write_all(top / "faulty", files)
    contest = Contest(
        work="1,000 cards with two errors each",
        ours=cardlint(faulty, "check", exit=1),
        rival="check-jsonschema",
        theirs=Command(["check-jsonschema", "--schemafile", schema, *files], faulty, exit=1),
        limit=0.25,
    )
    yield contest
    yield contest._replace(
        work="The same on one core", ours=contest.ours.on_one_core(), theirs=contest.theirs.on_one_core(), limit=0.5
    )


def source_contest(top: Path, *, seed: int) -> Contest:
    """The tree is real code that nothing was tuned to: Python's own library and the installed packages."""
    tree = top / "source"
    folders = dict.fromkeys(Path(sysconfig.get_path(name)) for name in ("purelib", "stdlib"))
    files = [path for folder in folders for path in sorted(folder.rglob("*.py")) if "test" not in str(path)]
    for number, path in enumerate([path for path in files if "a2a" not in str(path)][:SOURCE_FILES]):
        package = tree / f"package{number // 30}"
        package.mkdir(parents=True, exist_ok=True)
        shutil.copy(path, package / f"module{number}.py")
    cards = {f"agent{number}/server.py": samples.python_card(samples.card(seed + number)) for number in range(5)}
    samples.repository(tree, committed=cards, staged={})
    return Contest(
        work=f"A tree of {len(list(tree.rglob('*.py'))):,} Python files",
        ours=cardlint(tree, "check"),
        rival="ruff check --no-cache",
        theirs=Command(["ruff", "check", "--no-cache", "--exit-zero", "--silent"], tree),
        limit=0.5,
    )


def growth_contests(top: Path, *, seed: int) -> Iterator[Contest]:
    large, small = (
        cardlint(samples.write_all(top / str(count), samples.many_cards(samples.card, seed=seed, count=count)), "check")
        for count in (100_000, 10_000)
    )
    yield Contest(work="100,000 cards", ours=large, rival="10,000 cards", theirs=small, limit=12, most_runs=3)
    hooks = []
    for count in (50_000, 10):
        files = {f"src/{n % 500}/{n}.{'py' if n % 10 else 'json'}": f"[{n}]" for n in range(count)}
        committed = {CARD: samples.card(seed), **files}
        folder = samples.repository(top / f"files-{count}", committed=committed, staged={"src/1/1.py": "[]"})
        hooks.append(cardlint(folder, "hook", "src/1/1.py"))
    yield Contest(
        work="The hook with no card, among 50,000 files", ours=hooks[0], rival="among 10", theirs=hooks[1], limit=1.5
    )


def contests(top: Path, *, seed: int, ajv: str) -> Iterator[Contest]:
    definitions = json.loads((ROOT / "schemas/a2a-1.0.1.json").read_text(encoding="utf-8"))
    schema = str(samples.write(top / "schema.json", {**definitions, "$ref": "#/$defs/AgentCard"}))
    yield from one_card_contests(top, seed=seed, schema=schema)
    yield from many_card_contests(top, seed=seed, schema=schema, ajv=ajv)
    yield source_contest(top, seed=seed)
    yield from growth_contests(top, seed=seed)


def target_table(top: Path, *, runs: int, seed: int, ajv: str) -> Iterator[str]:
    yield "| Work | cardlint | Against | Ratio | Limit |\n|---|---|---|---|---|"
    for contest in contests(top, seed=seed, ajv=ajv):
        ours, theirs = measure(contest.ours, contest.theirs, runs=min(runs, contest.most_runs))
        ratio = ours.seconds / theirs.seconds
        verdict = "" if ratio <= contest.limit else ", missed"
        yield (
            f"| {contest.work} | {ours.seconds * 1000:,.0f} ms, {ours.megabytes:.0f} MB "
            f"| {contest.rival}: {theirs.seconds * 1000:,.0f} ms | {ratio:.3g} | {contest.limit:g}{verdict} |"
        )


def installed_ajv(top: Path) -> str:
    subprocess.run(["npm", "install", "--silent", "--prefix", str(top / "npm"), "ajv-cli@5"], check=True)
    return str(top / "npm/node_modules/.bin/ajv")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("parts", nargs="*", default=["targets"], help="targets (default), features, or both")
    parser.add_argument("--runs", type=int, default=21)
    parser.add_argument("--seed", type=int, default=int(time.time()) % 1_000_000, help="default: a new one each time")
    parser.add_argument("--ajv")
    arguments = parser.parse_args()
    print(f"Seed {arguments.seed}, {arguments.runs} runs, Python {sys.version.split()[0]}, {os.cpu_count()} cores.\n")
    with tempfile.TemporaryDirectory() as name:
        top = Path(name).resolve()
        if "targets" in arguments.parts:
            ajv = arguments.ajv or installed_ajv(top)
            for line in target_table(top, runs=arguments.runs, seed=arguments.seed, ajv=ajv):
                print(line, flush=True)
        if "features" in arguments.parts:
            for line in feature_table(top, runs=min(arguments.runs, 5), seed=arguments.seed):
                print(line, flush=True)


if __name__ == "__main__":
    main()

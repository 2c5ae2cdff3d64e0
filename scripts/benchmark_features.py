"""Times each feature on a small input, a large one, and one ten times as large, to see that cost grows in step."""

import json
import shutil
import subprocess
import tempfile
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

import yaml
from joserfc import jwk, jws

import samples
from timing import Command, measure

ROOT = Path(__file__).resolve().parent.parent
CARD = "agent-card.json"
CONFIG = ".cardlint.toml"
SMALL = 3

Files = dict[str, Any]


class Feature(NamedTuple):
    work: str
    unit: str
    largest: int
    files: Callable[[int], Files]
    """The input, for a number of units."""
    words: str = "check"
    exit: int = 0
    committed: Callable[[int], Files] | None = None
    """The previous versions, if the feature needs a repository."""


def card_features(seed: int) -> Iterator[Feature]:
    def card(skills: int) -> dict[str, Any]:
        return samples.card(seed, skills)

    def misspelt(skills: int) -> Files:
        return {CARD: json.dumps(card(skills)).replace('"tags"', '"Tags"')}

    def ignored(count: int) -> Files:
        entry = '[[ignore]]\nrule = "camel-case"\npointer = "/skills/{}"\nreason = "Ours."\n'
        return misspelt(count) | {CONFIG: "".join(map(entry.format, range(count)))}

    def halved(skills: int) -> Files:
        return {"a.json": card(skills), "b.json": card(skills) | {"skills": card(skills)["skills"][1::2]}}

    def alternatives(count: int) -> Files:
        def with_scope(scope: str) -> dict[str, Any]:
            requirements = [{"schemes": {"login": {"list": [f"{scope}{n}"]}}} for n in range(count)]
            scheme = {"openIdConnectSecurityScheme": {"openIdConnectUrl": "https://id.example.com"}}
            return card(2) | {"securitySchemes": {"login": scheme}, "securityRequirements": requirements}

        return {"a.json": with_scope("read"), "b.json": with_scope("write")}

    def modes(count: int) -> Files:
        many = card(count) | {"defaultInputModes": [f"application/x-{n}" for n in range(count)]}
        return {"a.json": many, "b.json": many | {"description": "Changed."}}

    skills = partial(Feature, unit="skills", largest=10_000)
    yield skills("A JSON card", files=lambda n: {CARD: card(n)})
    yield skills("A YAML card", files=lambda n: {"card.yaml": yaml.safe_dump(json.loads(json.dumps(card(n))))})
    yield skills("A card in Python", largest=2000, files=lambda n: {"a.py": samples.python_card(card(n))})
    yield skills("`show`", files=lambda n: {CARD: card(n)}, words="show")
    yield skills("`diff`, half the skills removed", files=halved, words="diff a.json b.json", exit=1)
    yield skills("`diff`, as many modes as skills", files=modes, words="diff a.json b.json")
    yield Feature("`diff` of security", "alternatives", 10_000, alternatives, words="diff a.json b.json", exit=1)
    yield skills("`--fix`, a typo in each skill", files=misspelt, words="check --fix")
    yield skills("`migrate`", files=lambda n: {CARD: samples.old_card(seed, n)}, words=f"migrate {CARD}")
    yield skills("`--jwks`", files=lambda n: signed(card(n)), words="check --jwks keys.jwks")
    yield Feature("An ignore for each finding", "ignores", 10_000, ignored)
    for name in ("text", "json", "github", "markdown", "sarif", "junit"):
        yield Feature(f"`--format {name}`", "findings", 10_000, misspelt, words=f"check --format {name}", exit=1)


def signed(card: dict[str, Any]) -> Files:
    key = jwk.ECKey.generate_key("P-256", {"kid": "k"})
    payload = subprocess.check_output(["cardlint", "canonical", "-"], input=json.dumps(card).encode())
    token = jws.serialize_compact({"alg": "ES256", "typ": "JOSE", "kid": "k"}, payload, key)
    protected, _, signature = token.split(".")
    signatures = [{"protected": protected, "signature": signature}]
    return {CARD: card | {"signatures": signatures}, "keys.jwks": {"keys": [key.as_dict(private=False)]}}


def fixture_features(seed: int) -> Iterator[Feature]:
    card = samples.card(seed)

    def beside_card(name: str, make: Callable[[int], str]) -> Callable[[int], Files]:
        return lambda count: {CARD: card, name: make(count)}

    for form in ("sse", "jsonl", "har", "json", "http", "yaml"):
        make = partial(samples.fixture, form, url=card["supportedInterfaces"][0]["url"])
        unit, largest = ("events", 100_000) if form in ("sse", "jsonl") else ("calls", 10_000)
        yield Feature(f"A .{form} fixture", unit, largest, beside_card(f"fixture.{form}", make))
    one_event = samples.fixture("sse", 3, "")
    yield Feature("Blank lines in .sse", "lines", 5_000_000, beside_card("a.sse", lambda n: "\n" * n + one_event))
    log_line = json.dumps({"path": "/tasks/7", "status": 200, "note": "x" * 60}) + "\n"
    yield Feature("An unrelated .jsonl", "lines", 200_000, beside_card("log.jsonl", lambda n: log_line * n))


def repository_features(seed: int) -> Iterator[Feature]:
    def cards(count: int, *, edited: bool = False, in_python: bool = False) -> Files:
        files = {}
        for number in range(count):
            card = samples.with_new_skill(samples.card(seed + number)) if edited else samples.card(seed + number)
            name = f"agents/{number}/{'server.py' if in_python else CARD}"
            files[name] = samples.python_card(card) if in_python else card
        return files

    for label, in_python in (("", False), (" in Python", True)):
        changed = partial(
            Feature,
            unit=f"changed cards{label}",
            largest=1000,
            files=partial(cards, edited=True, in_python=in_python),
            committed=partial(cards, in_python=in_python),
        )
        yield changed("The hook", words="hook")
        yield changed("The Action, installed", words="action")
        yield changed("The Action, with its cold install", words="action.sh")
    yield Feature("`init`", "cards", 1000, lambda _: {}, words="init --dry-run", committed=cards)


def command_for(feature: Feature, count: int, top: Path) -> Command:
    folder = Path(tempfile.mkdtemp(dir=top))
    files = feature.files(count)
    words = ["cardlint", *feature.words.split()]
    if feature.committed is None:
        write = partial(samples.write_all, folder, files)
        write()
        rewrites_files = "--fix" in words or "migrate" in words
        return Command(words, folder, exit=feature.exit, before=write if rewrites_files else None)
    samples.repository(folder, committed=feature.committed(count), staged=files)
    if feature.words == "hook":
        return Command([*words, *files], folder)
    samples.git(folder, "commit", "-qm", "edit", "--allow-empty")
    runner = Path(tempfile.mkdtemp(dir=top))
    event = {"GITHUB_EVENT_NAME": "workflow_dispatch", "CARDLINT_BASE": "origin/main", "RUNNER_TEMP": str(runner)}
    if feature.words != "action.sh":
        return Command(words, folder, environment=event)

    def empty_the_runner() -> None:
        shutil.rmtree(runner)
        runner.mkdir()

    return Command(["bash", str(ROOT / "scripts/action.sh")], folder, before=empty_the_runner, environment=event)


def feature_table(top: Path, *, runs: int, seed: int) -> Iterator[str]:
    yield "| Work | Small | Large input | Large | Time against a tenth of it |\n|---|---|---|---|---|"
    for feature in (*card_features(seed), *fixture_features(seed), *repository_features(seed)):
        (small,) = measure(command_for(feature, SMALL, top), runs=runs)
        largest = command_for(feature, feature.largest, top)
        size = sum(path.stat().st_size for path in largest.folder.iterdir() if path.is_file())
        size_text = f", {size / 1e6:.0f} MB" if size >= 1e6 else ""
        tenth, large = measure(command_for(feature, feature.largest // 10, top), largest, runs=1)
        yield (
            f"| {feature.work} | {small.seconds * 1000:,.0f} ms | {feature.largest:,} {feature.unit}{size_text} "
            f"| {large.seconds:.2f} s, {large.megabytes:.0f} MB | {large.seconds / tenth.seconds:.1f} |"
        )

"""Edits of the full card, and ways to compare two cards in a test."""

from cardlint.diff.change import Change
from cardlint.diff.compare import compare
from cardlint.diff.comparison import comparison_of
from cardlint.rules.card.check import check_card
from cardlint.rules.settings import RuleSettings
from kit import FIRST, GONE, URL, card, changed, entry, full_card, old_card, requires, signature

CONFIG = ".cardlint.toml"
MACHINE = "securitySchemes/machine/oauth2SecurityScheme/flows/clientCredentials"

# Each edit of the full card, and the one kind of change that it is.
EDITS = [
    ({"skills/1": GONE}, "skill-removed"),
    ({"supportedInterfaces/1": GONE}, "interface-removed"),
    ({f"{FIRST}/url": f"{URL}/v2"}, "interface-url-changed"),
    ({f"{FIRST}/tenant": "south"}, "interface-tenant-changed"),
    ({"capabilities/streaming": False}, "capability-removed"),
    ({"capabilities/extensions/+": {"uri": "urn:more"}}, "extension-added"),
    ({"capabilities/extensions/0/required": GONE}, "extension-optional"),
    ({"capabilities/extensions/0/params/a_b": 2}, "extension-params-changed"),
    ({"skills/0/inputModes/1": "image/png"}, "input-mode-removed"),
    ({"defaultOutputModes/+": "text/html"}, "output-mode-added"),
    ({"skills/0/outputModes/0": "application/json; profile=v2"}, "mode-parameters-changed"),
    ({"securityRequirements/1": GONE}, "security-tightened"),
    ({"securityRequirements/0": requires(machine=["read", "write"])}, "security-tightened"),
    ({"skills/0/securityRequirements/0": requires(code=["read"])}, "security-relaxed"),
    ({"securityRequirements": GONE}, "authentication-dropped"),
    ({f"{MACHINE}/tokenUrl": "https://new.example.com/token"}, "scheme-redefined"),
    ({"securitySchemes/key/apiKeySecurityScheme/location": "query"}, "scheme-redefined"),
    ({"securitySchemes/oidc": GONE}, "scheme-removed"),
    ({f"{MACHINE}/scopes/admin": "All"}, "scheme-changed"),
    ({"supportedInterfaces": full_card()["supportedInterfaces"][::-1]}, "preferred-interface-changed"),
    ({"signatures": [signature()]}, "signatures-added"),
    ({"name": "Currents"}, "name-changed"),
    ({"provider": GONE}, "provider-changed"),
    ({"skills/0/tags/1": GONE}, "tag-removed"),
    ({"skills/0/examples/+": "How high?"}, "wording-changed"),
    ({"version": "1.4.0-rc.1"}, "version-lowered"),
]


def secured(schemes, *alternatives):
    return card({"securitySchemes": schemes, "securityRequirements": list(alternatives)})


def report(project, old, new, *options):
    (one,) = project.write({"old.json": old, "new.json": new}).report("diff", "old.json", "new.json", *options)[
        "reports"
    ]
    return one


def changes(project, old, new, *options):
    return report(project, old, new, *options)["changes"]


def kinds(project, old, new, *options):
    return sorted(change["kind"] for change in changes(project, old, new, *options))


def loud(project, old, new, *options):
    """Every change and finding but the notes, as "level kind"."""
    one = report(project, old, new, *options)
    found = [(item["level"], item.get("kind") or item["rule"]) for item in (*one["changes"], *one["findings"])]
    return sorted(f"{level} {name}" for level, name in found if level != "note")


def comparison(old, new):
    """Of two values that may hold unknowns, as those of a card in code do. None unless both are cards."""
    cards = [check_card(value, RuleSettings(is_code=True)).card for value in (old, new)]
    return comparison_of(*cards) if all(cards) else None


def results(old, new):
    pair = comparison(old, new)
    return compare(pair) if pair else []


def only_changes(found):
    return [result for result in found if isinstance(result, Change)]


ID_CLIENT = '[clients.web]\nsupports = ["JSONRPC@1.0"]\n'


def pairs_for_ids():
    """The old and new cards whose changes are in released_ids.json, in its order."""
    edits = [edit for edit, kind in EDITS if kind != "mode-parameters-changed"]
    edits += [
        {FIRST: entry("GRPC")},
        {f"{FIRST}/protocolBinding": "WEBSOCKET"},
        {"skills/0/id": "물때 high"},
        {"skills/1/inputModes": ["image/png"]},
        {"capabilities/extensions/+": {"uri": "https://example.com/units?v=2", "required": True}},
        {"capabilities/extensions/0/params": {"apiKey": "abc", "maxToken": 5}},
        {f"{MACHINE}/scopes/read": "Read/v2"},
        {"description": "물때", "iconUrl": GONE},
    ]
    pairs = [(full_card(), changed(full_card(), edit)) for edit in edits]
    pairs += [
        (old_card(), card()),
        (old_card(), old_card({"url": f"{URL}/v2"})),
        (card({f"{FIRST}/url": "{{ host }}/a2a"}), card({f"{FIRST}/url": "{{ host }}/v2"})),
        (card({"signatures": [signature("a")]}), card({"signatures": [signature("a"), signature("b")]})),
    ]
    both_ways = [*pairs, *((new, old) for old, new in pairs)]
    return [*both_ways, (card({"url": "https://old.example.com"}), card())]

"""After any fix or migration a card offers the same interfaces and demands the same credentials.

The cards are read here by code of the test's own, so that a fault in the 1.0 view cannot hide itself.
"""

import json
from itertools import product

from hypothesis import given
from hypothesis import strategies as st

from kit import CARD, FLOW, GONE, URL, card, entry
from old_cards import CODE_FLOW, FLAT_BEARER, FLAT_KEY, FULL_DUAL, MIXED_CARDS, OLD_CARDS, case
from strategies import damaged, written

FIX = ("check", "--fix")
COMMANDS = [FIX, ("migrate", CARD), ("migrate", CARD, "--to", "both"), ("migrate", CARD, "--to", "1.0")]
BINDINGS = {"JSONRPC": "JSONRPC", "jsonrpc": "JSONRPC", "GRPC": "GRPC", "HTTP+JSON": "HTTP+JSON", "rest": "HTTP+JSON"}
WRAPPERS = {"http": "httpAuthSecurityScheme", "apiKey": "apiKeySecurityScheme", "oauth2": "oauth2SecurityScheme"}
FLAT_SCHEMES = {
    "bearer": FLAT_BEARER,
    "key": FLAT_KEY,
    "machine": {"type": "oauth2", "flows": {"clientCredentials": FLOW}},
    "login": {"type": "oauth2", "flows": {"clientCredentials": FLOW, "authorizationCode": CODE_FLOW}},
}

urls = st.sampled_from([URL, f"{URL}/b", f"{URL}/c"])
bindings = st.sampled_from(list(BINDINGS))


@st.composite
def connections(draw):
    """Root 0.3 fields, supportedInterfaces, or both."""
    fields = {"supportedInterfaces": GONE}
    form = draw(st.sampled_from(["old", "new", "mixed", "mixed"]))
    if form != "old":
        entries = st.builds(entry, bindings, st.sampled_from(["1.0", "1.0.0", "0.3"]), urls)
        fields["supportedInterfaces"] = draw(st.lists(entries, min_size=1, max_size=3))
    if form != "new":
        additional = st.fixed_dictionaries({"url": urls, "transport": bindings}, optional={"region": st.just("north")})
        optional = {
            "preferredTransport": bindings,
            "protocolVersion": st.sampled_from(["0.3.0", "0.2.5"]),
            "additionalInterfaces": st.lists(additional, max_size=3),
        }
        fields |= draw(st.fixed_dictionaries({"url": urls}, optional=optional))
    if form == "mixed":
        # Without a transport, a root URL that is listed for another binding could be read in two ways.
        for one in fields["supportedInterfaces"]:
            if one["url"] == fields["url"] and one["protocolBinding"] != "JSONRPC":
                fields.setdefault("preferredTransport", one["protocolBinding"])
    return fields


@st.composite
def cards(draw):
    fields = draw(connections())
    names = draw(st.lists(st.sampled_from(list(FLAT_SCHEMES)), unique=True))
    if names:
        fields["securitySchemes"] = {name: draw(st.sampled_from(forms_of(FLAT_SCHEMES[name]))) for name in names}
        entries = st.dictionaries(st.sampled_from(names), st.sampled_from([[], ["read"]]), max_size=2)
        for owner in draw(st.sets(st.sampled_from(["", "skills/0/"]))):
            old = draw(st.lists(entries, min_size=1, max_size=2))
            new = [{"schemes": {name: {"list": scopes} for name, scopes in one.items()}} for one in old]
            bare = [{"schemes": one} for one in old]
            forms = [{"security": old}, {"security": old, "securityRequirements": new}]
            forms += [{"securityRequirements": value} for value in (new, bare, old)]
            fields |= {owner + key: value for key, value in draw(st.sampled_from(forms)).items()}
    return card(fields)


def forms_of(flat):
    members = {"location" if key == "in" else key: value for key, value in flat.items() if key != "type"}
    if len(flat.get("flows", ())) > 1:
        return [flat]
    wrapper = WRAPPERS[flat["type"]]
    return [flat, {wrapper: members}, {wrapper: members} | flat, {"scheme": case(wrapper, members)}]


def listed_interfaces(content):
    entries = content.get("supportedInterfaces", [])
    return {(one["url"], BINDINGS[one["protocolBinding"]], one["protocolVersion"][:3]) for one in entries}


def root_interfaces(content):
    if "url" not in content:
        return set()
    main = {"url": content["url"], "transport": content.get("preferredTransport", "JSONRPC")}
    return {(one["url"], BINDINGS[one["transport"]]) for one in [main, *content.get("additionalInterfaces", [])]}


def endpoints(content):
    return {(url, binding) for url, binding, _ in listed_interfaces(content)} | root_interfaces(content)


def credentials_for(scheme):
    """Each credential that meets a scheme, whichever form the scheme is written in."""
    if isinstance(scheme.get("scheme"), dict):
        members = scheme["scheme"]["value"]
    else:
        members = next((scheme[wrapper] for wrapper in WRAPPERS.values() if wrapper in scheme), scheme)
    return list(members.get("flows", ())) or [members.get("scheme") or members["name"]]


def demands(content):
    """For the card and each skill, every set of credentials and scopes that is enough."""
    result = []
    for owner in [content, *content["skills"]]:
        enough = set()
        for requirement in owner.get("securityRequirements", []) + owner.get("security", []):
            choices = []
            for name, scopes in requirement.get("schemes", requirement).items():
                wanted = tuple(scopes["list"] if isinstance(scopes, dict) else scopes)
                choices.append([(one, wanted) for one in credentials_for(content["securitySchemes"][name])])
            enough |= {frozenset(choice) for choice in product(*choices)}
        result.append(enough)
    return result


@given(cards(), st.sampled_from(COMMANDS))
def test_interfaces_and_credentials_stay_and_a_second_run_changes_nothing(project, before, command):
    outcome = project.write({CARD: before, "old": before}).run(*command)
    assert outcome.code != 2, outcome.err
    once = project.read()
    after = json.loads(once)
    assert demands(after) == demands(before)
    if "1.0" in command:
        assert endpoints(after) <= endpoints(before)
        for url, binding in endpoints(before) - endpoints(after):
            assert any("Removed the interface" in line and f'"{url}"' in line for line in outcome.out.splitlines())
            assert any((name, version) == (binding, "1.0") for _, name, version in listed_interfaces(before))
    else:
        assert endpoints(after) == endpoints(before)
        assert listed_interfaces(before) <= listed_interfaces(after)
        if "protocolVersion" in before or any(version == "0.3" for *_, version in listed_interfaces(before)):
            assert root_interfaces(before) <= root_interfaces(after)
        assert [one["id"] for one in project.changes("diff", "old", CARD) if one["impact"] == "breaking"] == []
    if command != FIX:
        assert [one for one in project.found() if one.startswith(("legacy", "flat", "bare", "case"))] == []
    project.run(*command)
    assert project.read() == once


@given(written(damaged(*OLD_CARDS, *MIXED_CARDS, FULL_DUAL)), st.sampled_from(COMMANDS[1:]))
def test_a_damaged_card_is_migrated_once_or_left_as_it_was(project, source, command):
    code = project.write({CARD: source}).run(*command).code
    once = project.read()
    assert code != 2 or once == source
    project.run(*command)
    assert project.read() == once

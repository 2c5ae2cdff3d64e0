"""0.x cards, and 0.3 fields that are left over in a 1.0 card. Findings are in the paths of `Lift.source`."""

from cardlint.model.findings import Finding, Rule
from cardlint.model.wording import listed, quote
from cardlint.spec import schemes
from cardlint.spec.legacy import authentication
from cardlint.spec.lift import Leftover, Lift

LEGACY_CARD = Rule(id="legacy-card", level="error", layer="schema", section="§A.2")
LEGACY_KEY = Rule(id="legacy-key", level="error", layer="schema", section="§A.2")
FLAT_SCHEME = Rule(id="flat-security-scheme", level="error", layer="schema", section="§4.5.1")
CASE_WRAPPER = Rule(id="case-wrapper", level="error", layer="schema", section="§4.5.1")
BARE_SCOPES = Rule(id="bare-scopes", level="error", layer="schema", section="§4.4.1")
DUAL_VERSION_CARD = Rule(id="dual-version-card", level="note", layer="spec", section="advice")
WRONG_PROTOCOL = Rule(id="not-a-0.3-card", level="error", layer="spec", section="0.3 §5.5")

_LONGEST_EXAMPLE = 200


def legacy_card(*, is_code: bool) -> Finding:
    if is_code:
        message = (
            'This is an A2A 0.x card, so it is checked as 0.3. 1.0 clients look for "supportedInterfaces", which it '
            'lacks. Move to a 1.x SDK, or set protocol = "0.3" in the config to stay on 0.3.'
        )
        return LEGACY_CARD.at(("url",), message, level="warning")
    message = (
        'This is an A2A 0.x card. 1.0 clients look for "supportedInterfaces", which it lacks. Run `cardlint migrate` '
        'on it, or set protocol = "0.3" in the config to stay on 0.3.'
    )
    return LEGACY_CARD.at(("url",), message)


def not_a_0_3_card() -> Finding:
    message = (
        'The protocol is set to "0.3", but this is a 1.0 card: it has no root "url", so 0.3 clients cannot read it. '
        "Add the 0.3 fields, or leave this file out of that setting."
    )
    return WRONG_PROTOCOL.at(("url",), message)


def rule_for(leftover: Leftover) -> Rule:
    return FLAT_SCHEME if leftover.kind in ("scheme", "scheme-type") else LEGACY_KEY


def check_leftover(leftover: Leftover, lift: Lift) -> Finding:
    """The finding for one leftover, taken by itself."""
    if leftover.kind == "scopes":
        message = f"SDKs silently drop scopes that are given as a bare array. {_write(leftover.value)}"
        return BARE_SCOPES.at(leftover.path, message, *leftover.fix)
    if leftover.kind == "case":
        message = (
            '"$case" and "value" are how the JS SDK holds a scheme in memory, and other SDKs lose a scheme that is '
            "written so. Serialise the card with AgentCard.toJSON(card) before JSON.stringify."
        )
        return CASE_WRAPPER.at(leftover.path, message, *leftover.fix)
    if leftover.kind == "scheme-type":
        kinds = listed(map(quote, schemes.WRAPPERS if lift.is_old else schemes.WRAPPERS.values()))
        remedy = f"Write {kinds}." if lift.is_old else f'Remove "type", and put the other members inside {kinds}.'
        message = f"A2A has no security scheme of the type {quote(leftover.value['type'])}. {remedy}"
        return FLAT_SCHEME.at(leftover.path, message)
    if leftover.kind == "scheme":
        message = f"The scheme {quote(leftover.path[-1])} has flat 0.3 members. {_scheme_advice(leftover)}"
    else:
        message = f"{quote(leftover.path[-1])} is a key of A2A 0.x. {_key_advice(leftover, lift)}"
    return rule_for(leftover).at(leftover.path, message, *leftover.fix)


def _write(value: object) -> str:
    """Advice to write a value, which is shown only if all of it fits."""
    text = quote(value, _LONGEST_EXAMPLE + 1)
    return f"Write {text}." if len(text) <= _LONGEST_EXAMPLE else "Write it in the 1.0 form."


def _scheme_advice(leftover: Leftover) -> str:
    wrapper = quote(leftover.counterpart) if leftover.counterpart else "the scheme's 1.0 wrapper"
    if leftover.relation == "repeats":
        return f"They only repeat {wrapper}. Remove them."
    if leftover.relation != "alone":
        return f"1.0 clients read only {wrapper}. Put the right values there, and remove the flat members."
    if leftover.fix:
        return f"1.0 wants them inside {wrapper}. {_write(leftover.fix[0].value)}"
    advice = f'1.0 wants them inside {wrapper}, with no "type".'
    return f"{advice} Declare one scheme for each flow." if leftover.counterpart == schemes.OAUTH else advice


def _key_advice(leftover: Leftover, lift: Lift) -> str:
    counterpart = leftover.counterpart
    if leftover.value is None:
        return "It is null, so remove it."
    if leftover.path == authentication.PATH:
        return authentication_advice(leftover, lift)
    if leftover.relation == "obsolete":
        return "1.0 has nothing in its place, so remove it."
    if leftover.relation == "repeats":
        return f"It only repeats {counterpart}, so remove it."
    if leftover.relation == "differs":
        return f"1.0 clients read {counterpart}, which says something else. Put the right value there, and remove this."
    if leftover.path[-1] == "security" and leftover.addition:
        return f"1.0 clients read {counterpart} instead. {_write({counterpart: leftover.addition.value})}"
    return f"1.0 clients read {counterpart} instead. Put the value there, and remove this."


def authentication_advice(leftover: Leftover, lift: Lift) -> str:
    if leftover.relation == "obsolete":
        return "It asks for nothing that the rest of the card does not, so remove it."
    names = authentication.undeclared_names(leftover.value, lift.value) if leftover.relation == "differs" else []
    credentials = listed([quote(name) for name in names if isinstance(name, str)], "and") or "these credentials"
    return (
        f"Clients of 0.3 and 1.0 do not read it, so they do not know to send {credentials}. Declare how to "
        "authenticate in securitySchemes, require it in securityRequirements, and remove this."
    )

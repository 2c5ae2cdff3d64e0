"""0.x cards, dual-version cards, and 0.3 leftovers in a 1.0 card."""

from collections.abc import Iterator

from cardlint.model.findings import Finding, Rule
from cardlint.model.wording import listed, quote
from cardlint.spec import mirror, schemes
from cardlint.spec.lift import Leftover, Lift

LEGACY_CARD = Rule(id="legacy-card", level="error", layer="schema", section="§A.2")
LEGACY_KEY = Rule(id="legacy-key", level="error", layer="schema", section="§A.2")
FLAT_SCHEME = Rule(id="flat-security-scheme", level="error", layer="schema", section="§4.5.1")
BARE_SCOPES = Rule(id="bare-scopes", level="error", layer="schema", section="§4.4.1")
DUAL_VERSION_CARD = Rule(id="dual-version-card", level="note", layer="spec", section="advice")
WRONG_PROTOCOL = Rule(id="not-a-0.3-card", level="error", layer="spec", section="0.3 §5.5")


def check_leftovers(lift: Lift, is_dual: bool) -> Iterator[Finding]:
    """In the paths of the respelt card."""
    if lift.is_old:
        yield LEGACY_CARD.at(
            ("url",),
            'This is a 0.x card: 1.0 lists its endpoints in "supportedInterfaces". Run `cardlint migrate` on it, '
            'or set protocol = "0.3" in the config to stay on 0.3.',
        )
    elif is_dual:
        yield DUAL_VERSION_CARD.at(("url",), "This card also serves 0.3 clients: its 0.3 fields mirror the 1.0 ones.")
    # Taking a field from a card that 0.3 clients can read may break them. That is for `migrate`, not for --fix.
    is_read = mirror.reads_as_old(lift)
    advice = ""
    if is_read and not lift.is_old and not is_dual:
        advice = f" To serve 0.3 clients too, complete the 0.3 mirror with `cardlint migrate`: {mirror.gap(lift)}."
    for leftover in lift.leftovers:
        is_mirror = leftover.kind in ("key", "scheme")
        if not is_mirror or not (lift.is_old or is_dual):
            finding = _finding(leftover)
            if is_mirror and is_read:
                finding, advice = finding._replace(message=finding.message + advice, fix=()), ""
            yield finding


def _finding(leftover: Leftover) -> Finding:
    kind, path, value, home, standing, fix = leftover
    name = quote(path[-1])
    if kind == "scopes":
        return BARE_SCOPES.at(path, f"SDKs drop scopes in a bare array without a word. Write {quote(value)}.", *fix)
    if kind == "scheme-type":
        wrappers = listed(map(quote, schemes.WRAPPERS.values()))
        return FLAT_SCHEME.at(path, f"No A2A scheme has the type {quote(value['type'])}. Wrap it in {wrappers}.")
    if kind == "scheme":
        advice = {
            "moved": f"Write {quote(fix[0].value, 160)}." if fix else f'Write one "{home}" for each flow.',
            "repeats": f'They repeat "{home}": remove them.',
            "differs": "They differ from the 1.0 wrapper beside them: put the right values there, and remove them.",
        }
        return FLAT_SCHEME.at(path, f"The scheme {name} has flat 0.3 members. {advice[standing]}", *fix)
    if standing == "homeless":
        advice_text = f"Declare it in {home}." if home else "1.0 has no place for it: remove it."
    elif standing == "repeats":
        advice_text = f"It only repeats {home}: remove it." if value is not None else "It is null: remove it."
    elif standing == "moved":
        advice_text = f'In 1.0 it is "{home}"' + (
            f": {quote(fix[-1].value, 160)}." if path[-1] == "security" and fix else "."
        )
    else:
        advice_text = (
            f"In 1.0 it lives in {home}, which does not say the same. Put the right value there, and remove it."
        )
    return LEGACY_KEY.at(path, f"{name} is a 0.x key. {advice_text}", *fix)

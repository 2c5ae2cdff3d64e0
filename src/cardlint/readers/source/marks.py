"""Searches of a source file's bytes that say whether it is worth parsing.

They run on every source file of a tree, so they make few passes and this module imports no grammar.
"""

import codecs
import re

SUFFIXES = (".py", ".ts", ".tsx", ".mts", ".cts", ".js", ".jsx", ".mjs", ".cjs", ".go", ".java", ".cs")

# A literal with a card's shape has a field that is A2A's own, in camelCase, PascalCase or snake_case.
_OWN_FIELDS = (
    "putModes",
    "put_modes",
    "upportedInterfaces",
    "upported_interfaces",
    "referredTransport",
    "referred_transport",
    "ushNotifications",
    "ush_notifications",
    "tateTransitionHistory",
    "well-known/agent",
)
_OWN_FIELD_BYTES = tuple(field.encode() for field in _OWN_FIELDS)

SEARCH_WORDS = ("AgentCard", *_OWN_FIELDS)
"""Every file that can hold a card has one of these."""

_PYTHON_IMPORT = (
    rb"(?:from|import(?: [\w., ]{1,80},)?)[ \t]+(?:"
    rb"(?:a2a|fasta2a|python_a2a|a2a_server)\b"
    rb"|(?:google\.adk|strands|agent_framework|agno|beeai_framework|crewai|autogen)[\w.]*[._]a2a\b)"
    rb"|\.to_a2a\("
)
_SCRIPT_IMPORT = rb"""(?:from|import|require)[ (]{0,2}["'](?:npm:)?(?:@a2a-js/|@(?:mastra|strands-agents)/[\w/-]*a2a)"""
_IMPORTS = {
    ".py": _PYTHON_IMPORT,
    ".go": rb'"(?:github\.com/a2aproject/a2a-go|trpc\.group/trpc-go/trpc-a2a-go|google\.golang\.org/adk/[\w/]*a2a)',
    ".java": rb"\b(?:io\.a2a|org\.a2aproject|com\.google\.adk\.a2a)\.",
    ".cs": rb"using (?:A2A|Microsoft\.Agents\.AI\.Hosting\.A2A)[.;]",
}
# Most Python files that name the type only import it and annotate parameters with it.
_MAKES_CARD = {".py": rb"AgentCard(?:\s*[(=]|\.\w|\s+as\s)|(?:->|=) ?[\w.]*AgentCard\b"}
# A card has one of these as a key. A client only reads them, as in `card.skills` and `card["skills"]`.
_WRITES_CONTENT = rb"""(?:kills(?<!\.[sS]kills)|apabilities(?<!\.[cC]apabilities))(?:["'`]\]?\s*:|\s*[:=,}(/])"""


def suffix_of(name: str) -> str:
    return name[name.rfind(".") :].lower()


def might_hold_card(name: str, data: bytes) -> bool:
    """False when the file certainly builds no card."""
    if data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        data = data.replace(b"\0", b"")
    names_card = b"AgentCard" in data
    suffix = suffix_of(name)
    if names_card and re.search(_MAKES_CARD.get(suffix, rb"AgentCard"), data):
        is_declared = b": AgentCard =" in data
        if suffix == ".cs" or is_declared or imports_a2a(name, data):
            return True
    # Without their first letter, the two fields are found in either case.
    if suffix in (".cs", ".java") or (b"apabilities" not in data and b"kills" not in data):
        return False
    has_own_word = (names_card and suffix != ".py") or any(field in data for field in _OWN_FIELD_BYTES)
    return has_own_word and re.search(_WRITES_CONTENT, data) is not None


def imports_a2a(name: str, data: bytes) -> bool:
    """Whether the file imports an A2A library, or the A2A part of a framework."""
    suffix = suffix_of(name)
    word = b"A2A" if suffix == ".cs" else b"a2a"
    return word in data and re.search(_IMPORTS.get(suffix, _SCRIPT_IMPORT), data) is not None

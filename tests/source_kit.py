"""Small programs that build a card, and ways to read them."""

import re

from cardlint.model.document import ReadOptions
from cardlint.model.unknown import OpenObject, Unknown
from cardlint.readers.source.marks import SEARCH_WORDS, might_hold_card
from cardlint.readers.source.read import read_source

# In each, BEFORE and AFTER stand for statements around the card, and FIELDS for its fields beside the name.
FRAMES = {
    "py": (
        "import os, textwrap\nfrom a2a.types import *\nTOP\ndef build(param):\n"
        '    BEFORE\n    card = AgentCard(name="Tides", FIELDS)\n    AFTER\n    return card\n'
    ),
    "ts": (
        "import { AgentCard } from '@a2a-js/sdk';\nTOP\nfunction build(param: any) {\n  BEFORE\n"
        "  const card: AgentCard = { name: 'Tides', capabilities: {}, supportedInterfaces: param, FIELDS };\n"
        "  AFTER\n  return card;\n}\n"
    ),
    "go": (
        'package main\nimport ("fmt"; "os"; "strings"; "github.com/a2aproject/a2a-go/v2/a2a")\nTOP\n'
        'func build(param string) *a2a.AgentCard {\nBEFORE\ncard := &a2a.AgentCard{Name: "Tides", FIELDS}\n'
        "AFTER\nreturn card\n}\n"
    ),
    "java": (
        "import java.util.*;\nimport org.a2aproject.sdk.spec.*;\nclass Cards {\nTOP\nAgentCard build(String param) {\n"
        'BEFORE\nvar card = AgentCard.builder().name("Tides")FIELDS.build();\nAFTER\nreturn card;\n}\n}\n'
    ),
    "cs": (
        "using A2A;\nclass Cards {\nTOP\nAgentCard Build(string param) {\nBEFORE\n"
        'var card = new AgentCard { Name = "Tides", FIELDS };\nAFTER\nreturn card;\n}\n}\n'
    ),
}
_FIELD = {"py": "{snake}={}", "ts": "{camel}: {}", "go": "{pascal}: {}", "java": ".{camel}({})", "cs": "{pascal} = {}"}


def program(language, fields="", *, top="", before="", after=""):
    indent = "\n    " if language == "py" else "\n"
    parts = {"TOP": top, "BEFORE": before.replace("\n", indent), "AFTER": after.replace("\n", indent), "FIELDS": fields}
    return re.sub("|".join(parts), lambda match: parts[match[0]], FRAMES[language])


def field(language, key, code):
    """One field of a card, as the language writes it."""
    snake = re.sub("[A-Z]", lambda match: "_" + match[0].lower(), key)
    return _FIELD[language].format(code, camel=key, snake=snake, pascal=key[0].upper() + key[1:])


def read(language, source, **variables):
    name, data = f"card.{language}", source if isinstance(source, bytes) else source.encode()
    reading = read_source(name, data, ReadOptions(variables=variables))
    if reading.documents:
        assert might_hold_card(name, data)
        assert any(word.encode() in data for word in SEARCH_WORDS)
    return reading


def only_card(language, source, **variables):
    reading = read(language, source, **variables)
    assert reading.problem == ""
    (document,) = reading.documents
    return document


def outline(value):
    """A value with each hole as "?", and with the member "…" in each open object."""
    if isinstance(value, Unknown):
        return "".join(part if isinstance(part, str) else "?" for part in value.parts)
    if isinstance(value, dict):
        members = {key: outline(member) for key, member in dict.items(value)}
        return members | ({"…": "?"} if isinstance(value, OpenObject) else {})
    return [outline(item) for item in value] if isinstance(value, list) else value


def value_of(language, key, code, **around):
    """What is read for one field of a card."""
    return outline(only_card(language, program(language, field(language, key, code), **around)).value).get(key)

"""What is read is what the SDK serves. The Python SDK is the oracle, and the others must agree with it."""

import pytest
from a2a.server.request_handlers.response_helpers import agent_card_to_dict

from source_kit import only_card, outline, program
from source_samples import CURRENT, OLD, PYTHON, PYTHON_OLD


def served(source):
    namespace = {}
    exec(source, namespace)
    card = namespace["card"]
    if hasattr(card, "model_dump"):
        return card.model_dump(mode="json", by_alias=True, exclude_none=True)
    return agent_card_to_dict(card)


def without_false_flags(card):
    """SDKs differ on whether they serve a flag that is off, or an optional list that is empty."""
    capabilities = {key: flag for key, flag in card["capabilities"].items() if flag}
    return {key: value for key, value in card.items() if value} | {"capabilities": capabilities}


@pytest.mark.parametrize(
    "source",
    [
        PYTHON,
        PYTHON_OLD,
        PYTHON.replace('["read"]', "[]").replace('"1.2.0"', '""').replace("icon_url=None", 'icon_url=""'),
        PYTHON.replace("extensions=[]", 'extensions=[{"uri": "u:a", "required": False, "params": {"a_b": [""]}}]'),
        PYTHON_OLD.replace("APIKeySecurityScheme(in_=In.header,", 'dict(type="apiKey", in_="header",'),
    ],
)
def test_python(source):
    document = only_card("py", source)
    assert document.unknown == []
    assert document.value == served(source)


def test_python_adds_a_mirror_for_an_old_interface():
    source = PYTHON.replace("=PROTOCOL_VERSION_CURRENT", '="0.3"')
    document = only_card("py", source)
    assert document.value == served(source)
    assert {("url",), ("security",), ("securitySchemes", "key", "type")} <= set(document.supplied)


@pytest.mark.parametrize(("name", "source"), [*CURRENT.items(), *OLD.items()], ids=[*CURRENT, *OLD])
def test_every_language_gives_the_same_card(name, source):
    card = outline(only_card(name.rpartition(".")[2], source).value)
    assert without_false_flags(card) == without_false_flags(served(PYTHON if name in CURRENT else PYTHON_OLD))


def test_go_serves_zero_values():
    card = only_card("go", program("go", 'SecurityRequirements: a2a.SecurityRequirementsOptions{{"a": {}}}')).value
    assert (card["version"], card["skills"]) == ("", None)
    assert card["securityRequirements"] == [{"schemes": {"a": {"list": []}}}]


def test_another_go_struct_is_read_by_its_tags_and_nothing_is_missing_from_it():
    source = """package a
    type Card struct { Name string `json:"name"`; Text string `json:"description,omitempty"`; Key string `json:"-"` }
    var card = Card{Name: "Tides", Text: "Times.", Key: "k", Own: 1, Skills: []Skill{{ID: "a"}}, DefaultInputModes: m}
    """
    assert outline(only_card("go", source).value) == {
        "name": "Tides",
        "description": "Times.",
        "skills": [{"id": "a", "…": "?"}],
        "defaultInputModes": "?",
        "…": "?",
    }

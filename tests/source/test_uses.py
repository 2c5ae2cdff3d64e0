"""Cards that are built in less common ways, handed on, or only made in order to call another agent."""

import subprocess
import sys

import pytest

from cardlint.readers.source.marks import might_hold_card
from cardlint.readers.source.read import anchor_remains
from source_kit import only_card, outline, program, read, value_of
from source_samples import PYTHON

JAVA_CONTENT = 'null, "1.0.0", null, new AgentCapabilities(true, false, false, null), modes, modes, List.of(skill)'
JAVA_OLD = f'"Tides", "Times.", "https://a", {JAVA_CONTENT}, false, null, null, null, null, null, null'
JAVA_CURRENT = f'"Tides", "Times.", {JAVA_CONTENT}, null, null, null, List.of(new AgentInterface("GRPC", "a:1")), null'


def java(package, arguments):
    skill = 'var skill = new AgentSkill("next", "Next", "High.", null, null, null, null, null);'
    return f"import {package}.spec.*;\nclass A {{ Object f() {{ {skill} return new AgentCard({arguments}); }} }}\n"


@pytest.mark.parametrize("arguments", [JAVA_OLD, JAVA_OLD + ", null"])
def test_the_java_constructor_for_old_cards(arguments):
    card = outline(only_card("java", java("io.a2a", arguments)).value)
    assert (card["url"], card["version"], card["skills"][0]["id"]) == ("https://a", "1.0.0", "next")
    assert (card["protocolVersion"], card["preferredTransport"]) == ("0.3.0", "JSONRPC")


@pytest.mark.parametrize("arguments", [JAVA_CURRENT, JAVA_CURRENT + ", null, null, null"])
def test_the_java_constructor_for_current_cards(arguments):
    card = outline(only_card("java", java("org.a2aproject.sdk", arguments)).value)
    assert card["supportedInterfaces"] == [{"protocolBinding": "GRPC", "url": "a:1", "protocolVersion": "1.0"}]
    assert (card["version"], card["skills"][0]["id"], "url" in card) == ("1.0.0", "next", False)


def test_a_java_constructor_whose_order_is_not_known_is_not_guessed_at():
    reading = read("java", java("io.a2a", JAVA_CURRENT))
    assert (list(reading.documents), reading.unreadable_anchors) == ([], ["f"])


@pytest.mark.parametrize(
    "members",
    [
        "AgentCard F(int n) => n switch { 1 when n > 0 => CARD, _ => throw new Exception() };",
        "AgentCard? card; AgentCard F() => card ??= CARD;",
        "AgentCard card; A() { this.card = CARD; }",
        "AgentCard Card { get; } A() { Card = CARD; }",
    ],
)
def test_csharp_takes_the_type_from_the_context(members):
    source = "using A2A;\nclass A { " + members.replace("CARD", 'new() { Name = "Tides" }') + " }\n"
    assert only_card("cs", source).value["name"] == "Tides"


def test_a_csharp_variable_hides_a_field_of_the_card_type():
    source = 'using A2A;\nclass A { AgentCard card; void F(Other card) { card = new() { Name = "Tides" }; } }\n'
    assert list(read("cs", source).documents) == []


@pytest.mark.parametrize(
    ("language", "after", "is_missing"),
    [
        ("go", "use(&card.Skills)", False),
        ("go", "json.Unmarshal(data, card)", False),
        ("go", "app.New(app.Config{Card: *card})", False),
        ("go", "options := app.Config{Card: card}\nserver := app.New(options)", False),
        ("go", "handler := a2asrv.NewStaticAgentCardHandler(card)", True),
        ("go", "data, _ := json.Marshal(card)", True),
        ("py", "add_defaults(card.skills)", False),
        ("py", "print(card.skills)", True),
    ],
)
def test_skills_that_other_code_may_fill_in_are_not_missing(language, after, is_missing):
    card = outline(only_card(language, program(language, after=after)).value)
    assert ("…" not in card and card.get("skills") is None) == is_missing


def test_a_card_with_skills_stays_closed_when_a_framework_gets_it():
    source = program("go", "Skills: skills", after="app.New(app.Config{Card: *card})")
    assert "…" not in outline(only_card("go", source).value)


@pytest.mark.parametrize(
    ("language", "fields", "after", "is_card"),
    [
        ("go", 'URL: "https://a"', "", False),
        ("java", '.version("1").supportedInterfaces(param)', "", False),
        ("go", 'URL: "https://a", Capabilities: a2a.AgentCapabilities{}', "", True),
        ("py", "url=param, skills=[]", "A2AClient(http, agent_card=card)", False),
        ("go", "Skills: nil", "a2aclient.NewFromCard(ctx, card)", False),
        ("java", ".skills(List.of())", "var client = Client.builder(card).build();", False),
        ("py", "url=param, skills=[]", "registry_client.register(card)", True),
        ("py", 'url=param, skills=[AgentSkill(id="a")]', "A2AClient(http, agent_card=card)", True),
    ],
)
def test_a_card_that_only_tells_a_client_where_to_call_is_no_card(language, fields, after, is_card):
    assert bool(read(language, program(language, fields, after=after)).documents) == is_card


@pytest.mark.parametrize(
    ("source", "remains"),
    [
        ("def card():\n    return load()", True),
        ("card = settings.card", True),
        ("card = None", False),
        ("def card():\n    pass", False),
        ("other = load()", False),
        ("load()", False),
    ],
)
def test_an_anchor_remains_when_it_holds_something_loaded(source, remains):
    assert anchor_remains("server.py", source.encode(), "card") == remains


@pytest.mark.parametrize(
    ("language", "code"),
    [
        ("py", "type Box[T = int] = list[T]\ndef first[T: int = bool](items: list[T]): ..."),
        ("go", "func (r reader) fetch[T any](items []T) {}"),
        ("ts", "interface Box<in out T, out U> {}"),
        ("tsx", "const label = <b>Tools & Agents</b>; type Both = A & B;"),
    ],
)
def test_syntax_that_the_grammar_lacks_does_not_hide_the_card(language, code):
    source = program(language.removesuffix("x"), top=code).replace("Tides", "Ebb & flow")
    assert only_card(language, source).value["name"] == "Ebb & flow"


def test_a_static_import_in_java():
    source = program("java", '.defaultInputModes(of("text/plain"))')
    assert outline(only_card("java", source).value)["defaultInputModes"] == "?"
    assert only_card("java", "import static java.util.List.of;\n" + source).value["defaultInputModes"] == ["text/plain"]


def test_csharp_that_imports_the_server_has_the_types_of_the_sdk():
    source = 'using A2A.AspNetCore;\nusing Tides.Services;\nvar card = new AgentCard { Name = "Tides" };\n'
    assert only_card("cs", source).value["name"] == "Tides"


def test_cleandoc():
    code = 'inspect.cleandoc("""High\n            and\n              low.\n        """)'
    assert value_of("py", "description", code, top="import inspect") == "High\nand\n  low."


@pytest.mark.parametrize(
    ("name", "source"),
    [
        ("client.py", 'from a2a.types import AgentCard\ndef f(card: AgentCard):\n    """Uses an AgentCard."""\n'),
        ("client.py", 'card = get("/.well-known/agent-card.json")\nprint(card["skills"], card.get("skills", []))\n'),
        ("view.tsx", "const AgentCard = ({ card }) => show(card.skills, card.capabilities);\n"),
    ],
)
def test_a_file_that_only_reads_cards_is_not_parsed(name, source):
    assert not might_hold_card(name, source.encode())


def test_a_python_card_loads_only_what_python_needs(project):
    project.write({"server.py": PYTHON})
    script = "import sys; from cardlint.cli.main import main; main(['check', 'server.py']); print(*sys.modules)"
    result = subprocess.run([sys.executable, "-c", script], cwd=project.folder, capture_output=True, text=True)
    loaded = set(result.stdout.splitlines()[-1].split())
    prefixes = ("tree_sitter_", "cardlint.spec.sdks.", "cardlint.syntax.code.languages.")
    assert {name for name in loaded if name.startswith(prefixes) and "python" not in name} == {
        "cardlint.spec.sdks.model"
    }
    if sys.version_info < (3, 14):  # Later, the standard library imports these itself.
        assert loaded.isdisjoint({"dataclasses", "inspect"})

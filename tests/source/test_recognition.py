"""Which values are cards, what they are called, and where they are."""

import pytest

from cardlint.model.findings import Edit
from cardlint.readers.source.marks import imports_a2a, might_hold_card
from source_kit import only_card, outline, program, read

SDK = "from a2a.types import AgentCard\n"
SHAPE = '"name": "Tides", "url": "https://a", "skills": [], "defaultInputModes": ["text/plain"]'


@pytest.mark.parametrize(
    ("language", "source"),
    [
        ("py", 'import a2a.types\na2a.types.AgentCard(name="Tides")'),
        ("py", 'import a2a.types as t\nt.AgentCard(name="Tides")'),
        ("py", 'from a2a.types import a2a_pb2 as pb\npb.AgentCard(name="Tides")'),
        ("py", 'def f():\n    from a2a.types import AgentCard as Card\n    return Card(name="Tides")'),
        ("py", f'try:\n    {SDK}except ImportError:\n    AgentCard = None\nAgentCard(name="Tides")'),
        ("py", SDK + f"data = {{{SHAPE}}}\nAgentCard.model_validate(data)"),
        ("py", SDK + f"ParseDict({{{SHAPE}}}, AgentCard())"),
        ("py", f"card = {{{SHAPE}}}"),
        ("js", f"module.exports = {{{SHAPE}}};"),
        ("jsx", f"const card = {{{SHAPE}}}; const view = <a b={{card}} />;"),
        ("mts", f"type T = import('x').T[];\nexport default {{{SHAPE}}} satisfies T;"),
        ("ts", "const card: AgentCard = { name: 'Tides', url: 'https://a', skills: [] };"),
        ("ts", f"const base = {{{SHAPE}}}; serve({{ ...base, url }});"),
        ("go", 'package a\nvar card = map[string]any{"name": "Tides", "skills": s, "defaultInputModes": m}'),
        ("go", 'package a\nimport . "github.com/a2aproject/a2a-go/a2a"\nvar c = []*AgentCard{{Name: "Tides"}}'),
        ("go", 'package a\nvar c = Card{Name: "Tides", Skills: s, DefaultInputModes: m}'),
        ("java", 'class A { Object c = new io.a2a.spec.AgentCard.Builder().name("Tides").build(); }'),
        ("cs", 'using A2A;\nAgentCard card = new() { Name = "Tides" };'),
        ("cs", 'using Card = A2A.AgentCard;\nvar card = new Card { Name = "Tides" };'),
        ("cs", 'class A { Task<AgentCard> F() => Task.FromResult<AgentCard>(new() { Name = "Tides" }); }'),
        ("cs", 'using A2A;\nclass A { AgentCard Card { get { return new() { Name = "Tides" }; } } }'),
    ],
)
def test_a_card(language, source):
    assert only_card(language, source + "\n").value["name"] == "Tides"


@pytest.mark.parametrize(
    ("language", "source"),
    [
        ("py", 'from crew import AgentCard\nAgentCard(name="A", url="b", skills=[], default_input_modes=[])'),
        ("py", 'from .a2a.types import AgentCard\nAgentCard(name="A")'),
        ("py", SDK + 'def f(AgentCard):\n    return AgentCard(name="A")'),
        ("py", SDK + '"""AgentCard(name="A")"""  # AgentCard(name="A")'),
        ("py", 'settings = {"name": "A", "skills": [], "default_input_modes": ["text"]}'),
        ("py", 'hero = {"name": "A", "url": "b", "skills": ["c"], "capabilities": ["d"]}'),
        ("js", "const schema = { name: { type: 'string' }, skills: {}, defaultInputModes: {} };"),
        ("js", "const labels = { name: 'Name', skills: 'Skills', defaultInputModes: 'Input modes' };"),
        ("js", "const Card = z.object({ name: z.string(), skills: z.array(S), defaultInputModes: z.array(M) });"),
        ("js", "const form = { name: '', version: '1.0.0', skills: [], defaultInputModes: ['text'] };"),
        (
            "js",
            "f({ name: c.name || 'Unknown', version: c.version, url: c.url, skills: [], defaultInputModes: ['t'] });",
        ),
        ("js", "const peer = { name: 'Peer', description: '', url, skills: [], defaultInputModes: [] };"),
        ("java", 'import other.AgentCard;\nclass A { Object c = AgentCard.builder().name("A").build(); }'),
        ("cs", 'using Other;\nvar card = new AgentCard { Name = "A" };'),
        ("cs", 'var card = new AgentCard { Name = "A" };\nclass AgentCard { }'),
    ],
)
def test_no_card(language, source):
    reading = read(language, source + "\n")
    assert (list(reading.documents), reading.problem) == ([], "")


@pytest.mark.parametrize(
    "body",
    [
        "return AgentCard(**load())",
        "return AgentCard.model_validate_json(text)",
        "return load()",
        'return AgentCard(name="", skills=[], version="1")',
        'return AgentCard(name=c.name, version=c.version, skills=c.skills, default_input_modes=["text"])',
    ],
)
def test_a_card_that_says_nothing_leaves_its_anchor(body):
    reading = read("py", f"{SDK}def build(c) -> AgentCard:\n    {body}\n")
    assert (list(reading.documents), reading.unreadable_anchors) == ([], ["build"])


def test_a_place_that_holds_a_readable_card_is_not_unreadable():
    source = (
        SDK + 'def build() -> AgentCard:\n    card = AgentCard(name="A")\n    return card\nmine: AgentCard = build()'
    )
    assert read("py", source).unreadable_anchors == []


def test_a_card_that_spreads_another_is_its_own_when_it_has_its_own_name():
    reading = read("js", f"const base = {{{SHAPE}}};\nconst more = {{ ...base, name: 'More', version: '2' }};")
    cards = {document.anchor: outline(document.value) for document in reading.documents}
    assert {anchor: (card["name"], card["version"]) for anchor, card in cards.items()} == {
        "base": ("Tides", "?"),
        "more": ("More", "2"),
    }


@pytest.mark.parametrize(
    ("source", "is_open"),
    [
        ("const card: Partial<AgentCard> = CARD;", True),
        ("new Agent({ card: CARD });", True),
        ("new A2AServer(CARD);", True),
        ("const card = CARD; new Model(...card);", True),
        ("response.json(CARD);", False),
        ("const card = CARD;", False),
    ],
)
def test_a_literal_that_a_framework_may_complete_is_open(source, is_open):
    assert ("…" in outline(only_card("ts", source.replace("CARD", f"{{{SHAPE}}}")).value)) == is_open


def test_a_dict_that_another_library_completes_is_open():
    source = f"from a2a_other import Card\ndata = {{{SHAPE}}}\nCard(**data)"
    assert "…" in outline(only_card("py", source).value)


def test_a_blank_url_among_shared_defaults_is_filled_in_elsewhere():
    source = "const shared = { url: '', defaultInputModes: [] }; const card = { ...shared, name: 'A', skills };"
    assert outline(only_card("js", source).value)["url"] == "?"


def test_anchors_are_unique_and_as_short_as_they_can_be():
    source = SDK + (
        'public = AgentCard(name="A")\n'
        'def one():\n    card = AgentCard(name="B")\n'
        'def two():\n    card = AgentCard(name="C")\n'
        'many = [AgentCard(name="D"), AgentCard(name="E"), AgentCard(name="E")]\n'
    )
    expected = ["public", "one.card", "two.card", "many[D]", "many[E]", "many[E]#2"]
    assert [document.anchor for document in read("py", source).documents] == expected


@pytest.mark.parametrize("line_end", ["\r", "\r\n"])
def test_line_ends_do_not_change_the_card(line_end):
    source = program("py", 'description="""High\nand low."""')
    assert only_card("py", source.replace("\n", line_end)).value == only_card("py", source).value


def test_places_count_code_points_and_keep_line_ends():
    source = program(
        "py", 'description="물때 🌊", skills=[SKILL]', top='SKILL = AgentSkill(id="é", tags=TAGS)\nTAGS = ["t"]'
    )
    source = source.replace("\n", "\r\n")
    syntax = only_card("py", b"\xef\xbb\xbf" + source.encode()).syntax
    assert syntax.text == source

    def marked(*path):
        span = syntax.locate(path)
        return source[span.start : span.end], source[span.value_start : span.value_end], span.exact

    assert marked("skills") == ("skills", "[SKILL]", True)
    assert marked("skills", 0, "id") == ("id", '"é"', True)
    assert marked("skills", 0, "tags", 0) == ('"t"', '"t"', True)
    assert marked("skills", 0, "name")[::2] == ('AgentSkill(id="é", tags=TAGS)', False)
    assert marked()[0].startswith("AgentCard(")


@pytest.mark.parametrize(
    ("language", "fields", "value", "expected"),
    [
        ("py", "version='1'", "2", "'2'"),
        ("py", 'version=r"""1"""', "2", 'r"""2"""'),
        ("py", "version=True", False, "False"),
        ("ts", "version: `1`", "2", "`2`"),
        ("cs", 'Version = @"1"', "2", '@"2"'),
        ("py", "version='1'", "it's", None),
        ("py", "version='1' '0'", "2", None),
        ("py", "version=V", "2", None),
        ("py", "description='1'", "2", None),
    ],
)
def test_only_a_literal_in_the_card_is_replaced(language, fields, value, expected):
    syntax = only_card(language, program(language, fields, top="V = '1'" if language == "py" else "")).syntax
    splices = syntax.splices([Edit("set", ("version",), value)])
    assert (splices and splices[0].text) == expected
    assert syntax.splices([Edit("remove", ("version",))]) is None


@pytest.mark.parametrize(
    ("data", "reason"),
    [
        (program("py").encode() + b"def (\n", "does not parse near line 9"),
        (program("py").encode() + b"# caf\xe9\n", "is not in UTF-8"),
        (program("py").encode("utf-16"), "is not in UTF-8"),
    ],
)
def test_a_file_that_cannot_be_read_says_why(data, reason):
    assert might_hold_card("card.py", data)
    assert read("py", data).problem == f"This file {reason}, so no card in it was read."


def test_a_broken_file_that_only_uses_the_word_is_passed_over():
    assert read("py", SDK + "def (\n").problem == ""


@pytest.mark.parametrize(
    ("name", "source", "expected"),
    [
        ("a.py", "from a2a.server import x", True),
        ("a.py", "from google.adk.a2a.utils.agent_to_a2a import to_a2a", True),
        ("a.py", "from strands.multiagent.a2a import A2AServer", True),
        ("a.py", "app = agent.to_a2a()", True),
        ("a.py", "from a2ab import x\ncolour = '#a2a2a2'", False),
        ("a.ts", "import { x } from '@a2a-js/sdk/server';", True),
        ("a.cjs", 'require("@mastra/core/a2a")', True),
        ("a.ts", "import { x } from './a2a';", False),
        ("a.go", 'import "github.com/a2aproject/a2a-go/a2asrv"', True),
        ("A.java", "import org.a2aproject.sdk.spec.Task;", True),
        ("A.cs", "using A2A.AspNetCore;", True),
    ],
)
def test_imports_a2a(name, source, expected):
    assert imports_a2a(name, source.encode()) is expected


@pytest.mark.parametrize(
    ("name", "source"),
    [("a.py", "skills = capabilities = 1"), ("a.py", "from crew import AgentCard"), ("a.tsx", "<AgentCard />")],
)
def test_a_common_word_is_no_reason_to_parse(name, source):
    assert not might_hold_card(name, source.encode())

"""What is followed, and what is unknown. In the expected values, "?" is a hole."""

import pytest

from source_kit import field, only_card, outline, program, value_of

TEXTS = [
    ("py", r'"a\n\x41\u00e9\N{BULLET}\d"', "a\nAé•\\d"),
    ("py", r"r'a\n' '''b''' f'{{{1}}}'", "a\\nb{1}"),
    ("py", r'"\ud83c\udf0a \ud83c"', "🌊 \ufffd"),
    ("py", 'textwrap.dedent("""\\\n    a\n      b\n    """).strip()', "a\n  b"),
    ("py", '", ".join(["a", "b"]).upper()', "A, B"),
    ("py", '"{}:{port}/{{x}}".format(param, port=80)', "?:80/{x}"),
    ("py", '"%s:%d%%" % ("a", 80)', "a:80%"),
    ("py", '"%5s" % "a"', "?"),
    ("py", 'f"{1:>3}/{param!r}/{True}"', "?/?/?"),
    ("py", '"a" if param else "b"', "?"),
    ("py", '"a" if False else "b"', "b"),
    ("py", 'None or "b"', "b"),
    ("py", 'param or "b"', "?"),
    ("py", 'f"{param + 1}"', "?"),
    ("py", 'b"a"', "?"),
    ("py", '{"a": ["x", "y"]}["a"][1]', "y"),
    ("py", '[*param, "y"][1]', "?"),
    ("ts", r"'a\n\u{1F30A}\d' + `b${1}${param}`", "a\n🌊db1?"),
    ("ts", "(<string>'a' satisfies string)!", "a"),
    ("ts", "['a', 'b'].join('-').trim()", "a-b"),
    ("ts", "dedent`a`", "?"),
    ("ts", "undefined ?? 'a'", "a"),
    ("ts", "`${1 + 2}`", "?"),
    ("go", r'"a\t" + `b\t`', "a\tb\\t"),
    ("go", 'fmt.Sprintf("%s:%d", param, 80)', "?:80"),
    ("go", 'fmt.Sprintf("%q", "a")', "?"),
    ("go", 'strings.Join([]string{"a", "b"}, " ")', "a b"),
    ("go", 'new("a")', "a"),
    ("java", '"""\n    a\\\n    b\n      c\n    """', "ab\n  c\n"),
    ("java", 'String.format("%s:%d", "a", 80) + "%s".formatted(param)', "a:80?"),
    ("java", 'String.join("-", "a", "b")', "a-b"),
    ("cs", r'@"a\n""b""" + "\t"', 'a\\n"b"\t'),
    ("cs", '$"{{{param}:{80}{1:x}"', "{?:80?"),
    ("cs", '"""\n    a\n      "b"\n    """', 'a\n  "b"'),
    ("cs", '$$"""{a}{{"b"}}"""', "{a}b"),
    ("cs", 'string.Format("{0}-{1}", nameof(Cards), string.Empty)', "Cards-"),
    ("cs", '""', ""),
]


@pytest.mark.parametrize(("language", "code", "expected"), TEXTS)
def test_text(language, code, expected):
    assert value_of(language, "version", code) == expected


NAMES = [
    ("py", "V", {"top": 'V: str = "1"'}, "1"),
    ("py", "V", {"top": 'V, W = "1", "2"'}, "1"),
    ("py", "V", {"top": 'V = W = "1"'}, "1"),
    ("py", "V", {"top": 'V = "1"\nV = "2"'}, "?"),
    ("py", "V", {"top": 'V = "1"\nV += "2"'}, "?"),
    ("py", "V", {"top": 'V = "1"\ndef f():\n    global V\n    V = "2"'}, "?"),
    ("py", "V", {"top": 'V = "1"\ndef f():\n    V = "2"'}, "1"),
    ("py", "V", {"top": 'V = "1"\nx = [V for V in "ab"]'}, "1"),
    ("py", "V", {"top": 'try:\n    from x import V\nexcept ImportError:\n    V = "1"'}, "?"),
    ("py", "param", {"top": 'param = "1"'}, "?"),
    ("py", "V", {"top": 'V = "1"', "before": "for V in param: pass"}, "?"),
    ("py", "V", {"top": 'V = "1"', "before": "with param as (V, W): pass"}, "?"),
    ("py", "V", {"top": 'V = "1"', "before": "match param:\n  case [V]: pass"}, "?"),
    ("py", "V", {"top": 'V = "1"', "before": "if V := param(): pass"}, "?"),
    ("py", "A", {"top": "A = B\nB = A"}, "?"),
    ("py", "C.V", {"top": 'class C:\n    V = "1"'}, "1"),
    ("py", "C.V", {"top": 'class C:\n    V = "1"\nC.V = "2"'}, "?"),
    ("py", "C.V.value", {"top": 'class C(Enum):\n    V = "1"'}, "1"),
    ("py", "C().V", {"top": 'class C(BaseSettings):\n    V: str = "1"'}, "?"),
    ("py", 'C["v"]', {"top": 'C = dict(v="1")'}, "1"),
    ("py", 'C.get("v")', {"top": 'C = {"v": "1"}\nC.update(load())'}, "?"),
    ("py", "v()", {"top": 'def v():\n    return "1"'}, "1"),
    ("py", "v()", {"top": '@patched\ndef v():\n    return "1"'}, "?"),
    ("py", "v()", {"top": 'def v():\n    if x:\n        return "2"\n    return "1"'}, "?"),
    ("py", "v(2)", {"top": 'def v(a):\n    return "1"'}, "?"),
    ("ts", "V", {"top": "export const V = '1';"}, "1"),
    ("ts", "V", {"top": "let V = '1'; function f() { V = '2'; }"}, "?"),
    ("ts", "V", {"top": "const V = '1';", "before": "{ const V = '2'; }"}, "1"),
    ("ts", "V", {"top": "const V = '1';", "before": "{ var V = param; }"}, "?"),
    ("ts", "V", {"top": "const { a: { V } } = { a: { V: '1' } };"}, "1"),
    ("ts", "V", {"top": "const V = '1';", "before": "const [V] = param;"}, "?"),
    ("ts", "E.V", {"top": "enum E { V = '1' }"}, "1"),
    ("ts", "C.V", {"top": "class C { static readonly V = '1'; }"}, "1"),
    ("ts", "C.v", {"top": "const C = Object.freeze({ v: '1' });"}, "1"),
    ("go", "v", {"top": 'const (\nw = "1"\nv = w + ".0"\n)'}, "1.0"),
    ("go", "v", {"top": 'const v = "1"', "after": 'v := "2"'}, "1"),
    ("go", "v", {"top": 'var v = ""'}, "?"),
    ("go", "v", {"before": 'v := "1"\nflag.StringVar(&v, "v", "", "")'}, "?"),
    ("go", "v", {"before": 'v := "1"\nif param != "" { v = param }'}, "?"),
    ("go", "v", {"top": 'const v = "1"', "before": "v, err := load()"}, "?"),
    ("java", "V", {"top": 'static final String V = "1";'}, "1"),
    ("java", "Cards.V", {"top": 'static final String V = "1";'}, "1"),
    ("java", "this.v", {"top": 'final String v; Cards() { this.v = "1"; }'}, "1"),
    ("java", "v", {"top": '@Value("${v}") String v = "1";'}, "?"),
    ("java", "param", {"top": 'static final String param = "1";'}, "?"),
    ("java", "v()", {"top": 'int v; private String v() { return "1"; }'}, "1"),
    ("cs", "V", {"top": 'const string V = "1";'}, "1"),
    ("cs", "V", {"top": '#if A\nconst string V = "1";\n#else\nconst string V = "2";\n#endif'}, "?"),
    ("cs", "this.V", {"top": 'string V => "1";'}, "1"),
    ("cs", "V", {"top": 'public string V { get; set; } = "1";'}, "?"),
    ("cs", "v", {"before": 'var v = "1"; Load(ref v);'}, "?"),
    ("cs", "V", {"top": 'const string V = "1";', "before": "Load(out var V);"}, "?"),
]


@pytest.mark.parametrize(("language", "code", "around", "expected"), NAMES)
def test_a_name_is_followed_when_the_file_binds_it_once(language, code, around, expected):
    assert value_of(language, "version", code, **around) == expected


@pytest.mark.parametrize(
    ("members", "more", "expected"),
    [
        ('v = "1"', "", "1"),
        ('def __init__(self): self.v = "1"', "", "1"),
        ("def __init__(self, v='1'): self.v = v", "", "?"),
        ('v = "1"\n    def load(self): self.v = "2"', "", "?"),
        ('v = ""', "", "?"),
        ('v = "1"', 'class Other(Agent):\n    v = "2"', "?"),
        ('v = "1"', 'Agent().v = "2"', "?"),
    ],
)
def test_an_attribute_of_self(members, more, expected):
    method = 'def card(self): return AgentCard(name="Tides", version=self.v)'
    source = f"from a2a.types import AgentCard\nclass Agent:\n    {members}\n    {method}\n{more}\n"
    assert outline(only_card("py", source).value)["version"] == expected


LISTS = [
    ("py", '[*M, "b"] + ["c"]', {"top": 'M = ("a",)'}, ["a", "b", "c"]),
    ("py", '["a", *param]', {}, ["a", "?"]),
    ("py", "[m for m in param]", {}, "?"),
    ("py", "list(M)", {"top": 'M = ["a"]', "after": "M.append(param)"}, ["a", "?"]),
    ("py", "M", {"top": 'M = ["a"]', "after": "other = M\nother += param"}, ["a", "?"]),
    ("py", "M", {"top": 'M = ["a"]', "after": 'M.remove("a")'}, "?"),
    ("py", "M", {"top": 'M = ["a"]', "after": "M[0] = param"}, "?"),
    ("py", "M", {"top": 'M = ["a"]', "after": "collect(M)"}, ["a", "?"]),
    ("py", "M", {"top": 'M = ["a"]', "after": "print(M)\nn = len(M)\nM.copy().append(1)"}, ["a"]),
    ("py", "M", {"top": 'M = ["a"]\ndef f(x): x.insert(0, 1)', "after": "f(M)"}, ["?", "a"]),
    ("py", "M", {"top": 'M = ["a"]\ndef f(x): return len(x)', "after": "f(M)"}, ["a"]),
    ("py", '["a"]', {"after": "card.default_input_modes.extend(param)"}, ["a", "?"]),
    ("py", '["a"]', {"top": "def f():\n    c = build(1)\n    del c.default_input_modes[:]"}, "?"),
    ("ts", "[...M, ...(param ? ['b'] : [])]", {"top": "const M = ['a'] as const;"}, ["a", "?"]),
    ("ts", "['a']", {"after": "card.defaultInputModes?.push(param);"}, ["a", "?"]),
    ("ts", "['a']", {"after": "[card].forEach((c) => { c.defaultInputModes.length = 0; });"}, "?"),
    ("go", 'append(m, "b")', {"top": 'var m = []string{"a"}'}, ["a", "b"]),
    ("go", "m", {"before": 'm := []string{"a"}\nm = append(m, param)'}, ["a", "?"]),
    ("go", '[]string{"a"}', {"after": "other := *card\nother.DefaultInputModes = nil"}, ["a"]),
    ("java", "Arrays.asList(M)", {"top": 'static final String[] M = {"a", "b"};'}, ["a", "b"]),
    ("java", "m", {"before": 'var m = new ArrayList<>(List.of("a")); m.add(param);'}, ["a", "?"]),
    ("java", 'new ArrayList<>() {{ add("a"); }}', {}, "?"),
    ("cs", '["a", ..M]', {"top": 'static readonly string[] M = { "b" };'}, ["a", "b"]),
    ("cs", 'new[] { "a" }.ToList()', {}, ["a"]),
    ("cs", 'new List<string>(4) { "a" }', {"after": "card.DefaultInputModes.Add(param);"}, ["a", "?"]),
    ("cs", "m", {"before": "List<string> m = new(); m.Add(param);"}, "?"),
    ("cs", '["a",\n#if A\n"b",\n#endif\n]', {}, ["a", "?"]),
    ("cs", '[\n#region A\n"a",\n#endregion\n]', {}, ["a"]),
    ("cs", "new()", {}, []),
]


@pytest.mark.parametrize(("language", "code", "around", "expected"), LISTS)
def test_lists(language, code, around, expected):
    assert value_of(language, "defaultInputModes", code, **around) == expected


@pytest.mark.parametrize(
    ("fields", "after", "expected"),
    [
        ('version="1", **param', "", {"version": "1", "…": "?"}),
        ('version="1"', "card.version = param", {"version": "?"}),
        ("", "card.icon_url = param", {"iconUrl": "?"}),
        ("", "card.capabilities.streaming = True", {"capabilities": "?"}),
        ("", "card.skills.add(id=param)", {"skills": "?"}),
        ("", 'card.security_schemes["a"].CopyFrom(param)', {"securitySchemes": "?"}),
        ('version="1"', 'setattr(card, "version", 2)', {"version": "?"}),
        ('version="1"', "card.MergeFrom(param)", {"name": "?", "version": "?", "…": "?"}),
        ('version="1", skills=[]', "add_skills(card)", {"version": "1", "skills": "?", "…": "?"}),
        ('version="1"', "app = make_app(card)\nserve(card)", {"version": "1"}),
        ('skills=[AgentSkill(id="a")]', "for s in card.skills: s.id = 1", {"skills": [{"id": "?"}]}),
        ('skills=[Custom(id="a")]', "", {"skills": ["?"]}),
    ],
)
def test_what_other_code_does_to_a_card(fields, after, expected):
    assert outline(only_card("py", program("py", fields, after=after)).value) == {"name": "Tides", **expected}


@pytest.mark.parametrize(
    ("code", "expected"),
    [
        ("{ ...param, a: 1 }", {"a": 1, "…": "?"}),
        ("{ a: 1, ...param }", {"a": "?", "…": "?"}),
        ("{ a: 1, ...{ a: 2, b: undefined } }", {"a": 2}),
        ("{ a: 1, ...(param && { b: 2 }) }", {"a": 1, "b": "?"}),
        ("{ a: 1, ...(param ? { a: 2 } : {}) }", {"a": "?"}),
        ("{ ['a' + 'b']: 1, [param]: 2, get c() { return 1; } }", {"ab": 1, "c": "?", "…": "?"}),
    ],
)
def test_spreads_and_keys(code, expected):
    assert value_of("ts", "provider", code) == expected


@pytest.mark.parametrize(
    ("language", "fields", "after"),
    [
        ("py", 'version=""', "copy = deepcopy(card)\ncopy.version = param"),
        ("py", "", 'served = card.model_copy(update={"version": param})'),
        ("py", "", "def modify(served): served.version = param"),
        ("ts", "version: ''", "const copy = { ...card }; copy.version = param;"),
        ("go", "", "server.card.Version = param"),
        ("cs", "", "var copy = card with { Version = param };"),
    ],
)
def test_a_gap_that_the_file_fills_on_a_copy_is_unknown(language, fields, after):
    assert outline(only_card(language, program(language, fields, after=after)).value)["version"] == "?"


def test_a_key_that_is_set_on_something_else_changes_nothing():
    after = 'other = AgentCard()\nother.description = 1\nparam.version = param.url = param.icon_url = "2"'
    card = only_card("py", program("py", 'version="1", supported_interfaces=param, skills=param', after=after)).value
    assert outline(card) == {"name": "Tides", "version": "1", "supportedInterfaces": "?", "skills": "?"}


def test_a_field_under_a_preprocessor_condition_is_not_missing():
    card = only_card("cs", program("cs", '\n#if A\nVersion = "",\n#else\nVersion = "2",\n#endif\nDescription = "d"'))
    assert outline(card.value) == {"name": "Tides", "description": "d", "…": "?"}


def test_a_builder_in_a_variable():
    source = """import org.a2aproject.sdk.spec.*;
    class Cards { AgentCard card(boolean dev) {
        AgentCard.Builder builder = AgentCard.builder().name("Tides").version("1");
        builder.description("Tide times.");
        if (dev) builder.version("2").iconUrl("x");
        return builder.documentationUrl("y").build();
    } }"""
    document = only_card("java", source)
    known = {"name": "Tides", "description": "Tide times.", "documentationUrl": "y"}
    assert outline(document.value) == {**known, "version": "?", "iconUrl": "?"}
    assert document.anchor == "card"
    unfinished = only_card("java", source.replace(".build()", ""))
    assert "…" in outline(unfinished.value)


ENVIRONMENT = [
    ("py", 'os.environ["URL"]', None),
    ("py", 'os.getenv("URL", default="d").rstrip("/")', "d"),
    ("py", 'os.environ.get("URL") or f"d{param}"', "d${param}"),
    ("ts", "process.env.URL ?? 'd'", "d"),
    ("ts", "process.env['URL']!", None),
    ("ts", "Deno.env.get('URL') || 'd'", "d"),
    ("go", 'os.Getenv("URL")', None),
    ("java", 'System.getenv().getOrDefault("URL", "d")', "d"),
    ("cs", 'Environment.GetEnvironmentVariable("URL") ?? "d"', "d"),
]


@pytest.mark.parametrize(("language", "code", "default"), ENVIRONMENT)
def test_the_environment(language, code, default):
    source = program(language, field(language, "version", f'({code}) + "/a2a"'))
    unknown = only_card(language, source).value["version"]
    assert unknown.text == "${URL}/a2a"
    assert [(hole.variable, hole.default) for hole in unknown.holes] == [("URL", default)]
    assert only_card(language, source, URL="https://a").value["version"] == "https://a/a2a"


def expression(code, top=""):
    return only_card("py", program("py", f"version={code}", top=top)).value["version"].text


def test_an_unknown_keeps_its_name_when_the_code_is_laid_out_anew():
    assert expression("load('a', [1, 2])") == expression('(load(\n"a",  # why\n[1, 2,],\n))')
    assert expression("param.url") == expression("url", top="url = param.url") == "${param.url}"


def test_an_unknown_gets_another_name_when_its_value_may_differ():
    codes = ["load('a')", "load('b')", "load(a='b')", "load()", "a - b", "a * b", "a if b else c", "a if c else c"]
    assert len({expression(code) for code in codes}) == len(codes)
    assert expression("load(A)", top="A = 1") != expression("load(A)", top="A = 2")
    assert expression("A", top="A = 1\nA = 2") != expression("A", top="A = 1\nA = 3")


def test_the_name_of_an_unknown_is_short_and_holds_no_string():
    for code in ("sign('h4Vn82LqZx57TbKe')", "keys['h4Vn82LqZx57TbKe']", "'h4Vn82LqZx57TbKe'.x()", "a" + ".bcd" * 90):
        assert "h4Vn" not in expression(code)
        assert len(expression(code)) < 80

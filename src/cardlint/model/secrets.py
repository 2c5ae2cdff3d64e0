"""Finds secrets in text, and masks them.

Every pattern starts at a literal and never rescans, so cost grows in step with size. Patterns compile on first
use: a clean file pays only for a few substring searches.
"""

import re
from collections.abc import Iterator, Mapping

from cardlint.model.needles import Needles

_NAMES = "password|passwd|secret|token|credentials?|authorization|cookie|(?:api|access|private|secret|signing)[_-]?key"
_NAME_ENDS = ("token", "secret", "password", "passwd", "credential", "credentials", "authorization", "cookie", "key")
_NOT_NAMES = ("pagetoken", "nexttoken", "continuationtoken", "progresstoken", "idempotencykey", "websocketkey")
_TOKEN = "an access token"

# What it is, the lower-case literals of which its text holds one, and the pattern. Group 1 is the secret.
_SHAPES = (
    (
        "a private key",
        ("private key",),
        r"PRIVATE KEY(?: BLOCK)?-----(?=[\s\\]*+[A-Za-z0-9+/])((?:[\w\s+/=\\:,.]|-(?!-)){16,}+)",
    ),
    ("a private key", ("kty",), r"""["'](?:d|p|q|dp|dq|qi|k)\\*+["']\s*+:\s*+\\*+["']([\w-]{16,}+)"""),
    (_TOKEN, ("eyj",), r"(eyJ(?<![\w-]eyJ)[\w-]{8,}+\.eyJ[\w-]{8,}+\.[\w-]{16,}+)"),
    (_TOKEN, ("ghp_", "gho_", "ghs_", "ghu_", "ghr_", "_pat_"), r"\b((?:gh[pousr]|github_pat)_\w{30,}+)"),
    (_TOKEN, ("akia", "asia"), r"\b(A[KS]IA[0-9A-Z]{16})\b"),
    (_TOKEN, ("sk-",), r"(sk-(?<![\w-]sk-)(?=[\w-]{0,80}?[A-Za-z0-9]{16})[\w-]{20,}+)"),
    (_TOKEN, ("_live_", "hf_"), r"\b((?:[sr]k_live|hf)_[A-Za-z0-9]{20,}+)"),
    (_TOKEN, ("xox", "glpat-"), r"\b((?:xox[abeprs]|glpat)-[\w-]{16,}+)"),
    (_TOKEN, ("aiza", "ya29."), r"\b((?:AIza|ya29\.)[\w-]{30,}+)"),
    ("a password", ("@",), r"""://[^\s/?#:"\\]*+:([^\s/?#"\\]{1,512})@"""),
    (
        "a credential",
        tuple(f"{end}=" for end in (*_NAME_ENDS, "sig")),
        rf"""(?i)[?&;](?:[\w-]{{0,24}}(?:{_NAMES})|key|sig)=([^\s&#"'\\]++)""",
    ),
    ("a credential", ("bearer ", "basic "), r"(?i)\b(?:bearer|basic) ++(?=[a-z._~+/=-]{0,64}[0-9])([\w.~+/=-]{16,}+)"),
)
_ANY_SHAPE = Needles(literal for _, literals, _ in _SHAPES for literal in literals)
_ANY_NAME = Needles(_NAME_ENDS)
_ANY_KEY = Needles(f'{end}"' for end in _NAME_ENDS)

# What follows a credential's name: its value as JSON and HAR write it (1), or as YAML and .http do (2).
_AFTER_NAME = (
    r"""(?:\\*+["']\s*+(?:,\s*+"value"\s*+)?:\s*+\[?\s*+\\*+["']((?:[^"\\\n]|\\++(?!"))++)"""
    r"|[ \t]*+[:=][ \t]*+(?:\r?\n[ \t]*+- )?(?=(\S)))"
)
_USERINFO = r"""://([^\s/?#"\\]{1,1024})@"""
_RANDOM = r"(?<![\w+/=-])(?=[A-Za-z_+/=-]*+[0-9])([\w+/=-]{20,}+)"

_DUMMY_MARKS = frozenset(
    {"test", "testing", "dummy", "example", "fake", "sample", "placeholder", "redacted", "filtered", "masked"}
    | {"changeme", "your", "mock", "demo", "invalid", "expired", "here", "todo", "replace", "hidden", "removed"}
)
_DUMMY_WORDS = frozenset(
    {"", "my", "a", "the", "some", "abc", "xyz", "foo", "bar", "user", "pass", "password", "secret", "token", "key"}
    | {"api", "access", "auth", "client", "bearer", "valid", "webhook", "session", "value", "dev", "secure", "s"}
)


def is_dummy(value: str) -> bool:
    """Whether a value is plainly a stand-in: `test-token`, `{{token}}`, `secret-123`."""
    if re.search(r"\{\{|\$\{|^\$[A-Z_]+$|^<.*>$|^\{\w+\}$|\.\.\.|…|\*\*\*|(?i:x{4})|^__\w+__$", value[:2048]):
        return True
    words = [word.strip("0123456789") for word in re.split(r"[\W_]+", value[:2048].lower())]
    stand_in = _DUMMY_WORDS.issuperset(words) and not re.search(r"[0-9]{10}", value[:2048])
    return stand_in or not _DUMMY_MARKS.isdisjoint(words)


def names_a_credential(name: str, header: bool = False) -> bool:
    """Whether a key's or a header's name says that its value is a credential."""
    name = name[-64:].lower()
    if not name.endswith((*_NAME_ENDS, "auth")) or re.sub(r"[_-]", "", name).endswith(_NOT_NAMES):
        return False
    return re.search(rf"(?:{_NAMES}|-key|-auth)$" if header else rf"(?:{_NAMES})$", name) is not None


def is_credential(name: str, value: str) -> bool:
    """Whether the value under a credential's name looks real, and not like a stand-in, prose or an address."""
    scheme, _, rest = value.strip().partition(" ")
    if scheme.lower() == "basic" and rest:
        return not is_dummy(_basic_password(rest))
    value = rest if scheme.lower() in ("bearer", "token", "apikey", "dpop") else value.replace("; ", ";")
    if len(value) < 8 or " " in value or not value.isascii() or value.startswith(("http:", "https:", "0x")):
        return False
    random = re.search(r"[0-9]|[a-z][A-Z].{0,8}[a-z][A-Z].{0,8}[a-z][A-Z]|[A-Za-z]{24}", value)
    return (random is not None or "passw" in name.lower()) and not is_dummy(value)


def _basic_password(encoded: str) -> str:
    import binascii

    try:
        return binascii.a2b_base64(encoded, strict_mode=True).decode().partition(":")[2]
    except ValueError:
        return encoded


def might_hold_secret(source: str, lowered: str) -> bool:
    """A quick test of JSON source. False is certain; True means that its values need a look."""
    if _ANY_KEY.occur_in(lowered) and any(_named_values(lowered)):
        return True
    return _ANY_SHAPE.occur_in(lowered) and ("kty" in lowered or any(_shapes(source.replace("\\n", "  "), lowered)))


def _named_values(lowered: str) -> Iterator[tuple[int, int]]:
    """The range of each value that stands under a credential's name."""
    for end in _NAME_ENDS if _ANY_NAME.occur_in(lowered) else ():
        for match in re.finditer(end + _AFTER_NAME, lowered) if end in lowered else ():
            before = lowered[max(match.start() - 64, 0) : match.start()]
            name = re.split(r"[^\w-]", before)[-1]
            if not names_a_credential(name + end, header=True):
                continue
            if match[1]:
                yield match.span(1)
            elif re.search(r"(?:\A|\n)[ \t@]*+\Z", before.removesuffix(name)):
                line_end = lowered.find("\n", match.end())
                yield match.end(), len(lowered) if line_end < 0 else line_end


def _shapes(text: str, lowered: str) -> Iterator[tuple[str, re.Match[str]]]:
    for kind, literals, pattern in _SHAPES if _ANY_SHAPE.occur_in(lowered) else ():
        if any(map(lowered.__contains__, literals)):
            yield from ((kind, match) for match in re.finditer(pattern, text))


def secret_in(text: str) -> str | None:
    """What kind of secret the text holds, going by shape alone."""
    for kind, match in _shapes(text, text.lower()):
        if kind == "a credential":
            real = is_credential("", match[0] if match[0][0] in "bB" else match[1])
        else:
            real = not is_dummy(match[1]) if kind == "a password" else not re.search(r"(?i)x{12}", match[1])
        if real:
            return kind
    return None


def suspect_ranges(text: str, *, include_random_words: bool = False) -> list[tuple[int, int]]:
    """The ranges of a text that may be secrets, dummies too."""
    # Spaces in place of escaped line breaks let a pattern see the start of a word in JSON source.
    plain = text.replace("\\n", "  ")
    lowered = plain.replace("İ", "I").lower()  # The one letter whose lower case is longer.
    spans = [*_named_values(lowered), *(match.span(1) for _, match in _shapes(plain, lowered))]
    for pattern in [_USERINFO] * ("@" in text) + [_RANDOM] * include_random_words:
        spans += [match.span(1) for match in re.finditer(pattern, plain)]
    return spans


def is_secret_member(owner: Mapping[str, object], key: str) -> bool:
    value = dict.get(owner, key)  # type: ignore[call-overload]
    is_private_part = "kty" in dict.keys(owner) and key in ("d", "p", "q", "dp", "dq", "qi", "k", "priv")  # type: ignore[arg-type]
    return isinstance(value, str) and (is_private_part or names_a_credential(key, header=True))


def credential_ranges_in_code(text: str) -> list[tuple[int, int]]:
    return [match.span(1) for match in re.finditer(r"(?i)(?:key|token|secret|password)\w*\W{1,8}(\w{8,})", text)]

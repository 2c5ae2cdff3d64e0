"""Tells a secret by its shape, or by the name that it stands under.

Every pattern starts at a literal and never rescans, so cost grows in step with size. Patterns compile on first
use: a clean file pays only for a few searches for plain words.
"""

import binascii
import re
from collections.abc import Iterator
from typing import NamedTuple

from cardlint.model.any_word import AnyWord
from cardlint.model.values import Json

PRIVATE_JWK_MEMBERS = ("d", "k", "p", "priv", "q", "dp", "dq", "qi")

_NAMES = "password|passwd|secret|token|credentials?|authorization|cookie|(?:api|access|private|secret|signing)[_-]?key"
_NAME_ENDS = ("token", "secret", "password", "passwd", "credential", "credentials", "authorization", "cookie", "key")
_HARMLESS_NAMES = ("pagetoken", "nexttoken", "continuationtoken", "progresstoken", "idempotencykey", "websocketkey")


class _Shape(NamedTuple):
    kind: str
    """What a message calls it."""
    words: tuple[str, ...]
    """Its text, in lower case, has one of these."""
    pattern: str
    """Group 1 is the secret."""


_KEY = "a private key"
_TOKEN = "an access token"
_PASSWORD = "a password"
_CREDENTIAL = "a credential"
_SHAPES = (
    _Shape(
        _KEY,
        words=("private key",),
        pattern=r"PRIVATE KEY(?: BLOCK)?-----(?=[\s\\]*+[A-Za-z0-9+/])((?:[\w\s+/=\\:,.]|-(?!-)){16,}+)",
    ),
    _Shape(
        _KEY,
        words=("kty",),
        pattern=rf"""["'](?:{"|".join(PRIVATE_JWK_MEMBERS)})\\*+["']\s*+:\s*+\\*+["']([\w-]{{16,}}+)""",
    ),
    _Shape(_TOKEN, words=("eyj",), pattern=r"(eyJ(?<![\w-]eyJ)[\w-]{8,}+\.eyJ[\w-]{8,}+\.[\w-]{16,}+)"),
    _Shape(
        _TOKEN,
        words=("ghp_", "gho_", "ghs_", "ghu_", "ghr_", "_pat_"),
        pattern=r"\b((?:gh[pousr]|github_pat)_\w{30,}+)",
    ),
    _Shape(_TOKEN, words=("akia", "asia"), pattern=r"\b(A[KS]IA[0-9A-Z]{16})\b"),
    _Shape(_TOKEN, words=("sk-",), pattern=r"(sk-(?<![\w-]sk-)(?=[\w-]{0,80}?[A-Za-z0-9]{16})[\w-]{20,}+)"),
    _Shape(_TOKEN, words=("_live_", "hf_"), pattern=r"\b((?:[sr]k_live|hf)_[A-Za-z0-9]{20,}+)"),
    _Shape(_TOKEN, words=("xox", "glpat-"), pattern=r"\b((?:xox[abeprs]|glpat)-[\w-]{16,}+)"),
    _Shape(_TOKEN, words=("aiza", "ya29."), pattern=r"\b((?:AIza|ya29\.)[\w-]{30,}+)"),
    _Shape(_PASSWORD, words=("@",), pattern=r"""://[^\s/?#:"\\]*+:([^\s/?#"\\]{1,512})@"""),
    _Shape(
        _CREDENTIAL,
        words=tuple(f"{end}=" for end in (*_NAME_ENDS, "sig")),
        pattern=rf"""(?i)[?&;#](?:[\w-]{{0,24}}(?:{_NAMES})|key|sig)=([^\s&#"'\\]++)""",
    ),
    _Shape(
        _CREDENTIAL,
        words=("bearer ", "basic "),
        pattern=r"(?i)\b(?:bearer|basic) ++(?=[a-z._~+/=-]{0,64}[0-9])([\w.~+/=-]{16,}+)",
    ),
)
_SHAPE_WORDS = [word for shape in _SHAPES for word in shape.words]
_ANY_SHAPE = AnyWord(_SHAPE_WORDS)
_ANY_NAME = AnyWord(_NAME_ENDS)

WORDS_IN_JSON = (*_SHAPE_WORDS, *(f'{end}"' for end in _NAME_ENDS), 'keys"', 'tokens"', 'secrets"', 'passwords"')
"""JSON source that holds a secret has one of these, in lower case."""

# What follows a credential's name in JSON, in JSON inside a string, or in a HAR's pair of name and value. The value
# ends at a quote with as many backslashes before it as its opening quote has.
_QUOTED_VALUE = (
    r"""\\*+["']\s*+(?:,\s*+"value"\s*+)?:\s*+(?P<opening>\\*+["'])"""
    r"""(?P<value>(?:[^"'\\\n]++|(?!(?<!\\)(?P=opening))[^\n])++)"""
)
_LIST = r"""s?\\*+["']\s*+:\s*+\[(?P<list>[^\]]{0,4096}+)"""  # A header's values in a cassette, or "apiKeys".
_REST_OF_LINE = r"[ \t]*+[:=][ \t]*+(?:\r?\n[ \t]*+- )?(?=\S)"  # As YAML and .http files write a value.

_PLACEHOLDER = r"\{\{|\$\{|^\$[A-Z_]+$|^<.*>$|^\{\w+\}$|\.\.\.|…|\*\*\*|(?i:x{4})|^__\w+__$"
_LOOKS_RANDOM = r"[0-9]|[a-z][A-Z].{0,8}[a-z][A-Z].{0,8}[a-z][A-Z]|[A-Za-z]{24}"
_WORDS_THAT_MARK_A_DUMMY = frozenset(
    {"test", "testing", "dummy", "example", "fake", "sample", "placeholder", "redacted", "filtered", "masked"}
    | {"changeme", "your", "mock", "demo", "invalid", "expired", "here", "todo", "replace", "hidden", "removed"}
)
_WORDS_THAT_DUMMIES_ARE_MADE_OF = frozenset(
    {"", "my", "a", "the", "some", "abc", "xyz", "foo", "bar", "user", "pass", "password", "secret", "token", "key"}
    | {"api", "access", "auth", "client", "bearer", "valid", "webhook", "session", "value", "dev", "secure", "s"}
)


class Secret(NamedTuple):
    kind: str
    text: str


def is_dummy(value: str) -> bool:
    """Whether a value is plainly not a real one: `test-token`, `{{token}}`, `secret-123`."""
    start = value[:2048]
    if re.search(_PLACEHOLDER, start):
        return True
    words = [word.strip("0123456789") for word in re.split(r"[\W_]+", start.lower())]
    if not _WORDS_THAT_MARK_A_DUMMY.isdisjoint(words):
        return True
    return _WORDS_THAT_DUMMIES_ARE_MADE_OF.issuperset(words) and not re.search(r"[0-9]{10}", start)


def names_a_credential(name: str, header: bool = False) -> bool:
    """Whether a name says that its value is a credential. A `header` may also end in -Key or -Auth."""
    name = name[-64:].lower()
    if not name.endswith((*_NAME_ENDS, "auth")) or re.sub(r"[_-]", "", name).endswith(_HARMLESS_NAMES):
        return False
    return re.search(rf"(?:{_NAMES}|-key|-auth)$" if header else rf"(?:{_NAMES})$", name) is not None


def names_credentials(name: str) -> bool:
    """As `names_a_credential`, for a name that may be a plural, such as "apiKeys"."""
    return names_a_credential(name) or names_a_credential(name.removesuffix("s"))


def name_of_member(owner: Json, key: str) -> str:
    """What a member is called. A header is often written as a pair: {"name": "Authorization", "value": …}."""
    name = dict.get(owner, "name") if key == "value" and isinstance(owner, dict) else None
    return name if isinstance(name, str) else key


def without_scheme(value: str) -> str:
    """A credential without the Bearer or the like before it."""
    scheme, _, rest = value.strip().partition(" ")
    return rest if scheme.lower() in ("basic", "bearer", "token", "apikey", "dpop") else value


def is_credential(name: str, value: str) -> bool:
    """Whether the value under a credential's name looks real, and not like a dummy, prose or an address."""
    if value.strip().lower().startswith("basic "):
        return not is_dummy(_basic_password(without_scheme(value)))
    value = without_scheme(value).replace("; ", ";")
    if len(value) < 8 or " " in value or value.startswith(("http:", "https:", "0x")):
        return False
    if not value.isascii() and not re.search(r"[A-Za-z0-9]{16}", value):  # Some scripts write prose with no spaces.
        return False
    return ("passw" in name.lower() or re.search(_LOOKS_RANDOM, value) is not None) and not is_dummy(value)


def _basic_password(encoded: str) -> str:
    try:
        return binascii.a2b_base64(encoded, strict_mode=True).decode().partition(":")[2]
    except ValueError:
        return encoded


def private_members(value: Json) -> list[str]:
    """The keys that make a JWK a private or symmetric one. Any other value has none."""
    if not isinstance(value, dict) or "kty" not in dict.keys(value):
        return []
    return [name for name in PRIVATE_JWK_MEMBERS if name in dict.keys(value)]


def find_secrets(text: str) -> list[Secret]:
    """The secrets in a text that show by their shape alone."""
    return [Secret(shape.kind, match[1]) for shape, match in _shapes_in(text, text.lower()) if _is_real(shape, match)]


def _is_real(shape: _Shape, match: re.Match[str]) -> bool:
    if shape.kind == _CREDENTIAL:
        has_scheme = match[0][0] in "bB"
        return is_credential("", match[0] if has_scheme else match[1])
    if shape.kind == _PASSWORD:
        return not is_dummy(match[1])
    return not re.search(r"(?i)x{12}", match[1])


def might_hold_secret(source: str, lowered: str) -> bool:
    """A quick test of JSON source. False is certain; True means that its values need a look."""
    if any(_named_values(lowered)):
        return True
    if not _ANY_SHAPE.occurs_in(lowered):
        return False
    return "kty" in lowered or any(_shapes_in(_with_line_breaks_as_spaces(source), lowered))


def suspect_ranges(text: str) -> list[tuple[int, int]]:
    """The ranges of a text that have the shape or the name of a secret, dummies too."""
    spaced = _with_line_breaks_as_spaces(text)
    lowered = spaced.replace("İ", "I").lower()  # That is the one letter whose lower case is longer.
    return [*_named_values(lowered), *(match.span(1) for _, match in _shapes_in(spaced, lowered))]


def _with_line_breaks_as_spaces(source: str) -> str:
    """Lets a pattern see the start of a word after an escaped line break. Offsets stay as they are."""
    return source.replace("\\n", "  ")


def _named_values(lowered: str) -> Iterator[tuple[int, int]]:
    """The range of each value that stands under a credential's name."""
    if not _ANY_NAME.occurs_in(lowered):
        return
    for end in _NAME_ENDS:
        if end not in lowered:
            continue
        for match in re.finditer(f"{end}(?:{_QUOTED_VALUE}|{_LIST}|{_REST_OF_LINE})", lowered):
            before = lowered[max(match.start() - 64, 0) : match.start()]
            start_of_name = re.split(r"[^\w-]", before)[-1]
            if not names_a_credential(start_of_name + end, header=True):
                continue
            if match["value"]:
                yield match.span("value")
            elif match["list"] is not None:
                # The scopes of a scheme that is named like a credential are such a list too, and must stay readable.
                for item in re.compile(r"""(["'])(.+?)\\*\1""").finditer(lowered, *match.span("list")):
                    if " " in item[2] or is_credential(end, item[2]):
                        yield item.span(2)
            elif re.search(r"(?:\A|\n|#)[ \t@-]*+\Z", before.removesuffix(start_of_name)):
                line_end = lowered.find("\n", match.end())
                yield match.end(), len(lowered) if line_end < 0 else line_end


def _shapes_in(text: str, lowered: str) -> Iterator[tuple[_Shape, re.Match[str]]]:
    if not _ANY_SHAPE.occurs_in(lowered):
        return
    for shape in _SHAPES:
        if any(word in lowered for word in shape.words):
            yield from ((shape, match) for match in re.finditer(shape.pattern, text))

"""A source file to the cards that it builds."""

import codecs
import re

from cardlint.model.document import Document, Reading, ReadOptions
from cardlint.model.unknown import unknown_paths
from cardlint.readers.source import marks, recognise
from cardlint.readers.source.anchors import anchors, short_anchor
from cardlint.readers.source.find import Candidate, Finder
from cardlint.readers.source.library import SdkLibrary, library_for
from cardlint.readers.source.mirror import add_mirror
from cardlint.readers.source.positions import CodeSyntax
from cardlint.readers.source.wire import MAX_SIZE, TOO_LARGE, Serializer, Style
from cardlint.syntax.code.aliases import Aliases
from cardlint.syntax.code.changes import find_changes
from cardlint.syntax.code.evaluate import Evaluator
from cardlint.syntax.code.limits import Budget, UnreadableSource
from cardlint.syntax.code.names import Names
from cardlint.syntax.code.parse import LANGUAGES, parse
from cardlint.syntax.code.tree import Call, Member, Name, Program

# A file that cannot be read is only worth a note if it seems to build a card, and does not just use the word.
_BUILDS_CARD = (
    rb"AgentCard(?:\(|\{|\.[Bb]uilder|\s*=\s*\{)|new AgentCard\b|putModes\W?\s*[:=(]|put_modes\W?\s*[:=]"
    rb"|upportedInterfaces\W?\s*[:=(]|ushNotifications\W?\s*[:=(]"
)


def read_source(name: str, data: bytes, options: ReadOptions) -> Reading:
    """The cards of a file for which `marks.might_hold_card` is true."""
    try:
        reading = _read(name, data.removeprefix(codecs.BOM_UTF8), options)
    except UnreadableSource as error:
        reading = _unread(data, reason=str(error))
    except RecursionError:
        reading = _unread(data, reason="is nested too deeply")
    return reading._replace(imports_a2a=marks.imports_a2a(name, data))


def anchor_remains(name: str, data: bytes, anchor: str) -> bool:
    """Whether the variable or function that held a card is still there, and now holds something that is loaded.

    `card = load()` has no mark of a card, so only a caller that knows the previous version can ask this.
    """
    try:
        program = parse(data.removeprefix(codecs.BOM_UTF8), marks.suffix_of(name))
    except (UnreadableSource, RecursionError):
        return False
    loaded = [site for site in program.held_values if isinstance(site.expression, Call | Member | Name)]
    return any(anchor in (short_anchor(site), ".".join(site.names)) for site in loaded if site.names)


def _unread(data: bytes, *, reason: str) -> Reading:
    if re.search(_BUILDS_CARD, data.replace(b"\0", b"")) is None:
        return Reading()
    return Reading(problem=f"This file {reason}, so no card in it was read.")


def _read(name: str, source: bytes, options: ReadOptions) -> Reading:
    try:
        text = source.decode()
    except UnicodeDecodeError:
        raise UnreadableSource("is not in UTF-8") from None
    suffix = marks.suffix_of(name)
    library = library_for(LANGUAGES[suffix])
    program = parse(source, suffix)
    if suffix == ".cs":
        _assume_global_using(program)
    names = Names(program, library)
    names.record_assignments()
    aliases = Aliases(names)
    evaluator = Evaluator(names, find_changes(names, aliases), options.variables)
    finder = Finder(names, aliases, evaluator, library)
    candidates = finder.candidates(serves_card_path=".well-known/agent" in text)
    cards = finder.cards(candidates)

    budget = Budget(MAX_SIZE, reason=TOO_LARGE)
    documents = []
    for card, anchor in zip(cards, anchors(cards), strict=True):
        style = _style(card)
        uses_sdk = style == "sdk" or "@a2a-js/sdk" in text
        is_old = _is_old(card, library)
        serializer = Serializer(evaluator, library, budget, style=style, is_old=is_old, uses_sdk=uses_sdk)
        value = serializer.card(card.value)
        if isinstance(value, dict):
            has_mirror = style == "sdk" and library.package.adds_mirror and not is_old
            supplied = serializer.supplied + (add_mirror(value) if has_mirror else [])
            document = Document(
                name,
                kind="card",
                value=value,
                syntax=CodeSyntax(text, source, serializer.places),
                anchor=anchor,
                unknown=list(unknown_paths(value)),
                supplied=supplied,
            )
            documents.append(document)

    unreadable = {short_anchor(site) for site in finder.unreadable(candidates, cards)}
    unreadable -= {document.anchor for document in documents}
    return Reading(documents, unreadable_anchors=sorted(unreadable))


def _assume_global_using(program: Program) -> None:
    """Let a C# file get the SDK's types from a `global using` in another file.

    That is likely when it imports the SDK's server, or no library that could have such types of its own.
    """
    modules = program.wildcard_imports
    if "A2A.AspNetCore" in modules or all(module.partition(".")[0] in ("System", "Microsoft") for module in modules):
        program.wildcard_imports.append("A2A")


def _style(card: Candidate) -> Style:
    if card.is_sdk_type:
        return "sdk"
    return "struct" if card.value.type else "literal"


def _is_old(card: Candidate, library: SdkLibrary) -> bool:
    is_old = recognise.is_old(card.value)
    return library.is_old(card.value.type) if is_old is None else is_old

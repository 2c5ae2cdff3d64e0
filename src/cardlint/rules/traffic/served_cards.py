"""The cards that a recording holds: the public card that it fetched, and the extended card."""

from collections.abc import Iterator

from cardlint.model.findings import Finding, Rule
from cardlint.model.masking import mask
from cardlint.model.traffic import Side
from cardlint.model.values import Json, Node
from cardlint.model.wording import listed, quote
from cardlint.readers.traffic.call import Call
from cardlint.rules import text
from cardlint.rules.card.check import CheckedCard, check_card
from cardlint.rules.card.urls import LOOPBACK_URL, PRIVATE_URL
from cardlint.rules.policy import NOT_CHECKED
from cardlint.rules.runner import attempt
from cardlint.rules.settings import NamedCard, RuleSettings
from cardlint.rules.traffic.choose_card import CardChooser, public_host_of
from cardlint.rules.traffic.context import CallContext
from cardlint.rules.traffic.shapes import Form, Shapes
from cardlint.rules.traffic.transport import CONTENT_TYPE, is_json_type
from cardlint.rules.traffic.variables import with_variables

CARD_CACHING = Rule(id="card-caching", level="note", layer="traffic", section="§8.6.1")

_ABOUT_THE_PLACE = (LOOPBACK_URL, PRIVATE_URL)
"""A card that a test server gave out may name that server."""


class FetchedCards:
    """Checks each card that a recording fetches, and hands it on to judge the calls after it."""

    def __init__(self, chooser: CardChooser, shapes: Shapes, settings: RuleSettings) -> None:
        self._chooser = chooser
        self._shapes = shapes
        self._settings = settings
        self._latest: dict[str, tuple[Json, NamedCard | None]] = {}

    def check(self, fetch: Call, url: str) -> Iterator[Finding]:
        response = fetch.response
        if response is None:
            return
        status = response.status.value if response.status else 200
        if status in range(400, 600):
            yield NOT_CHECKED.at(response.path, f"This fetch was answered with {status}, so no card was checked.")
        if status != 200 or response.body is None or not response.is_whole:
            return
        earlier, card = self._latest.get(url, (None, None))
        if earlier != response.body.value:  # A client may fetch the same card before every call.
            settings = self._settings._replace(served_from=url, is_published=bool(public_host_of(url)))
            checked = _check_recorded_card(response.body, self._shapes, settings)
            card = NamedCard(checked.card, mask(url)) if checked.card else None
            self._latest[url] = (response.body.value, card)
            yield from checked.findings
            if card:
                yield from attempt(check_card_headers, response)[0]
        if card:
            self._chooser.add_fetched(url, card)


def check_card_headers(response: Side) -> Iterator[Finding]:
    """The notes about the response that served a public card."""
    if response.headers is None:
        return
    recorded = {name for name, _ in response.headers}
    if absent := [name for name in ("Cache-Control", "ETag") if name.lower() not in recorded]:
        message = f"The card is served with no {listed(absent)} header, so clients cannot tell when to fetch it again."
        yield CARD_CACHING.at(response.headers_path, f"{message} Send Cache-Control with a max-age, and an ETag.")
    content_type = response.header("content-type")
    if content_type and not is_json_type(content_type.value):
        message = (
            f"The card is served as {quote(content_type.value)}, which some clients refuse. Send application/json."
        )
        yield CONTENT_TYPE.at(content_type.path, message, level="note")


def check_extended_card(context: CallContext, node: Node, shapes: Shapes, *, form: Form) -> list[Finding]:
    settings = context.settings._replace(checks_as_0_3=context.call.is_old, is_published=False)
    if context.call.is_old and isinstance(node.value, dict) and "url" not in node.value:
        settings = settings._replace(checks_as_0_3="supportedInterfaces" not in node.value)
    checked = _check_recorded_card(node, shapes, settings)
    if context.card:
        context.card.extended = checked.card
    findings = [finding for finding in checked.findings if finding.rule.id != "dual-version-card"]
    if form != "0.3 ProtoJSON":
        return findings
    # 0.3's proto writes security in another way than the 0.3 schema that the card rules know.
    return [finding for finding in findings if not {"security", "securitySchemes"} & {*finding.path[len(node.path) :]}]


def _check_recorded_card(node: Node, shapes: Shapes, settings: RuleSettings) -> CheckedCard:
    """The card may be another team's, so the user's clients and keys are not held against it."""
    shapes.note_definition("AgentCard", is_old=settings.checks_as_0_3)
    value = with_variables(node.value) if shapes.has_variables else node.value
    checked = check_card(value, settings._replace(clients=(), keys=None, require_signature=False))
    shapes.schema_errors += [error._replace(path=node.path + error.path) for error in checked.schema_errors]
    is_signed = bool(node.get("signatures").value)
    findings = []
    for finding in checked.findings:
        is_about_test_server = finding.rule in _ABOUT_THE_PLACE and not settings.is_published
        if finding.rule is not text.SECRET and not is_about_test_server:  # Secrets are found in every body.
            moved = finding.moved(lambda path: node.path + path)
            findings.append(moved._replace(fix=()) if is_signed else moved)
    return checked._replace(findings=findings)

"""The kinds of change, and the impact of each."""

from typing import NamedTuple

from cardlint.model.diagnostics import Impact


class Kind(NamedTuple):
    """`mirror` is the kind that the same edit gives when it is undone."""

    impact: Impact
    mirror: str
    summary: str


KINDS = {
    "card-removed": Kind("breaking", "card-added", "A card is deleted, or its file holds a card no more."),
    "skill-removed": Kind("breaking", "skill-added", "A skill's id is gone."),
    "interface-removed": Kind("breaking", "interface-added", "No interface has this binding and version any more."),
    "interface-url-changed": Kind("breaking", "interface-url-changed", "An interface has another URL."),
    "interface-tenant-changed": Kind("breaking", "interface-tenant-changed", "An interface's tenant changed."),
    "legacy-fields-removed": Kind("breaking", "legacy-fields-added", "The fields that 0.3 clients read are gone."),
    "client-held": Kind("breaking", "client-served", "A named client has no compatible interface left."),
    "capability-removed": Kind("breaking", "capability-added", "A capability is no longer true."),
    "extension-removed": Kind("breaking", "extension-added", "An extension is gone."),
    "extension-required": Kind("breaking", "extension-optional", "An extension is newly required."),
    "input-mode-removed": Kind(
        "breaking", "input-mode-added", "A media type is no longer accepted, after inheritance."
    ),
    "output-mode-removed": Kind("breaking", "output-mode-added", "A media type is no longer returned."),
    "security-tightened": Kind("breaking", "security-relaxed", "Credentials that were enough no longer are."),
    "scheme-redefined": Kind("breaking", "scheme-redefined", "A scheme in use works differently, or is gone."),
    "preferred-interface-changed": Kind("risky", "preferred-interface-changed", "Interfaces are in another order."),
    "client-moved": Kind("risky", "client-moved", "A named client's calls go to another interface."),
    "output-mode-added": Kind("risky", "output-mode-removed", "A new media type may be returned."),
    "mode-parameters-changed": Kind("risky", "mode-parameters-changed", "A media type has other parameters."),
    "authentication-dropped": Kind("risky", "security-tightened", "No credentials are needed any more."),
    "signatures-dropped": Kind("risky", "signatures-added", "The card is no longer signed."),
    "signing-key-changed": Kind("risky", "signing-key-added", "A key that signed the card no longer does."),
    "name-changed": Kind("risky", "name-changed", "The agent has another name."),
    "provider-changed": Kind("risky", "provider-added", "The provider changed, or is gone."),
    "tag-removed": Kind("risky", "tag-added", "A skill lost a tag that searches may use."),
    "extension-params-changed": Kind("risky", "extension-params-changed", "An extension has other params."),
    "leftover-removed": Kind("risky", "", "A stray root url is gone, which lenient 0.3 clients may have used."),
    "version-lowered": Kind("risky", "version-raised", "The agent's version went down."),
    "card-added": Kind("compatible", "card-removed", "A new card."),
    "skill-added": Kind("compatible", "skill-removed", "A new skill."),
    "interface-added": Kind("compatible", "interface-removed", "A new interface."),
    "legacy-fields-added": Kind("compatible", "legacy-fields-removed", "0.3 clients can now read the card."),
    "client-served": Kind("compatible", "client-held", "A named client now has a compatible interface."),
    "capability-added": Kind("compatible", "capability-removed", "A capability is newly true."),
    "extension-added": Kind("compatible", "extension-removed", "A new extension that is not required."),
    "extension-optional": Kind("compatible", "extension-required", "An extension is no longer required."),
    "input-mode-added": Kind("compatible", "input-mode-removed", "A new media type is accepted."),
    "security-relaxed": Kind("compatible", "security-tightened", "Fewer scopes, or another way to authenticate."),
    "scheme-added": Kind("compatible", "scheme-removed", "A new scheme is declared."),
    "scheme-removed": Kind("compatible", "scheme-added", "A scheme's name is gone, and no requirement needs it."),
    "scheme-changed": Kind("compatible", "scheme-changed", "A scheme changed in a way that no client depends on."),
    "signatures-added": Kind("compatible", "signatures-dropped", "The card is newly signed."),
    "signing-key-added": Kind("compatible", "signing-key-changed", "One more key signs the card."),
    "provider-added": Kind("compatible", "provider-changed", "The card newly names its provider."),
    "tag-added": Kind("compatible", "tag-removed", "A skill has a new tag."),
    "wording-changed": Kind("compatible", "wording-changed", "A description, example, skill name or link changed."),
    "version-raised": Kind(
        "compatible", "version-lowered", "The agent's version went up, or changed in a way with no order."
    ),
}

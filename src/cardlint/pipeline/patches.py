"""The difference between two versions of a document, as a patch with no secret in it."""

import json

from cardlint.model.masking import hiding, masked
from cardlint.pipeline.analyse import Analysis
from cardlint.pipeline.locate import Locator
from cardlint.syntax.patch import patch


def patch_of_file(old: Analysis, new: Analysis, *, byte_order_mark: str = "") -> str:
    """For a fix or a migration. One that shows a masked secret has no file names, since it would write the stars."""
    with hiding([*old.secrets, *new.secrets]):
        before, after = _masked_text(old), _masked_text(new)
    name = new.entry.document.name
    shown = patch(name, byte_order_mark + before, name, byte_order_mark + after)
    old_text, new_text = old.entry.document.syntax.text, new.entry.document.syntax.text
    if (before, after) == (old_text, new_text):
        return shown
    if shown == patch(name, byte_order_mark + old_text, name, byte_order_mark + new_text):
        return shown
    hunks = shown.partition("\n@@")[2]
    return (
        f"The changes to {name} have secrets masked, so they cannot be applied as a patch:\n@@{hunks}" if hunks else ""
    )


def patch_of_card(old: Analysis, new: Analysis) -> str:
    """For a reviewer. A card in code is shown as the JSON that it stands for, without the code around it."""
    with hiding([*old.secrets, *new.secrets]):
        if old.entry.document.syntax.is_code or new.entry.document.syntax.is_code:
            before, after = _as_json(old), _as_json(new)
        else:
            before, after = _masked_text(old).replace("\r\n", "\n"), _masked_text(new).replace("\r\n", "\n")
    return patch(old.entry.document.name, before, new.entry.document.name, after)


def _masked_text(analysis: Analysis) -> str:
    return Locator(analysis.entry.document, analysis.findings).masked_text


def _as_json(analysis: Analysis) -> str:
    return json.dumps(masked(analysis.entry.document.value), indent=2, ensure_ascii=False) + "\n"

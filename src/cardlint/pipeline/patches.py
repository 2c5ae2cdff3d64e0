"""The difference between two versions of a document, as a patch with no secret in it."""

import json

from cardlint.model.masking import hiding, masked
from cardlint.pipeline.analyse import Analysis
from cardlint.pipeline.locate import Locator
from cardlint.syntax.patch import patch


def patch_of_file(old: Analysis, new: Analysis, *, byte_order_mark: str = "") -> str:
    """For a fix or a migration. It applies to the file, unless it shows a line with a masked secret."""
    with hiding([*old.secrets, *new.secrets]):
        before, after = _masked_text(old), _masked_text(new)
    return patch(old.entry.document.name, byte_order_mark + before, new.entry.document.name, byte_order_mark + after)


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

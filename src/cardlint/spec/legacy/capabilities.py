"""The two capability flags that 1.0 moved or dropped."""

from cardlint.model.findings import Edit
from cardlint.model.unknown import OpenObject, Unknown, member
from cardlint.model.values import Json
from cardlint.spec.legacy.draft import Draft, old_key, relation_of
from cardlint.spec.legacy.partial import equal
from cardlint.spec.lift import EXTENDED_CARD_KEY, Leftover

_OLD_PATH = (EXTENDED_CARD_KEY,)
_NEW_PATH = ("capabilities", "extendedAgentCard")
_COUNTERPART = "capabilities.extendedAgentCard"


def lift_capabilities(draft: Draft, *, may_gain_old_fields: bool) -> None:
    capabilities = draft.value.get("capabilities")
    if isinstance(capabilities, dict) and "stateTransitionHistory" in capabilities:
        history = capabilities.pop("stateTransitionHistory")
        draft.add(old_key(("capabilities", "stateTransitionHistory"), history, relation="obsolete"))
    if EXTENDED_CARD_KEY in draft.value:
        _lift_extended_card_flag(draft, draft.value.pop(EXTENDED_CARD_KEY))
    elif may_gain_old_fields and isinstance(capabilities, dict):
        capabilities.setdefault("extendedAgentCard", member(draft.source, EXTENDED_CARD_KEY))


def _lift_extended_card_flag(draft: Draft, flag: Json) -> None:
    capabilities = member(draft.value, "capabilities")
    own = member(capabilities, "extendedAgentCard")
    if flag is None or (flag is False and own is None):
        draft.add(old_key(_OLD_PATH, flag, relation="repeats", counterpart=_COUNTERPART))
    elif not isinstance(capabilities, dict | Unknown):
        draft.add(old_key(_OLD_PATH, flag, relation="differs", counterpart=_COUNTERPART))
    elif isinstance(capabilities, dict) and capabilities.get("extendedAgentCard") is not None:
        draft.add(old_key(_OLD_PATH, flag, relation=relation_of(equal(flag, own)), counterpart=_COUNTERPART))
    elif isinstance(own, Unknown) or isinstance(flag, Unknown):
        _move_flag(draft, flag)
        draft.add(old_key(_OLD_PATH, flag, relation="unknown", counterpart=_COUNTERPART))
    else:
        _move_flag(draft, flag)
        addition = Edit("set", _NEW_PATH, flag)
        draft.add(
            Leftover(
                kind="key",
                path=_OLD_PATH,
                value=flag,
                relation="alone",
                counterpart=_COUNTERPART,
                fix=(Edit("remove", _OLD_PATH), addition),
                addition=addition,
            )
        )


def _move_flag(draft: Draft, flag: Json) -> None:
    capabilities = member(draft.value, "capabilities")
    if isinstance(capabilities, Unknown):
        # In a card that has 1.0 fields, the unknown capabilities may hold a flag of their own, which would win.
        if draft.source.get("supportedInterfaces") is not None or flag is False:
            return
        capabilities = draft.value["capabilities"] = OpenObject(rest=capabilities.text)
    capabilities["extendedAgentCard"] = flag
    draft.moved(_NEW_PATH, source_path=_OLD_PATH)

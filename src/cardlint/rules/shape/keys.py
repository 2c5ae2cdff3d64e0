"""Keys that are misspelt, misplaced or unknown, and what to write instead."""

from collections.abc import Iterable

from cardlint.model.findings import Edit, Finding, Rule
from cardlint.model.values import Json, Object
from cardlint.model.wording import closest, fold, listed, quote
from cardlint.rules.shape.required import Message
from cardlint.spec.spelling import MisspeltKey
from cardlint.spec.table import Table

CAMEL_CASE = Rule(id="camel-case", level="error", layer="spec", section="§5.5")
UNKNOWN_KEY = Rule(id="unknown-key", level="error", layer="schema", section="§4")
IGNORED_KEY = Rule(id="ignored-key", level="warning", layer="schema", section="0.3 §6")

_NO_ARGUMENTS = 'A2A skills have no argument schema. Remove it, and show the input with "examples" and "inputModes".'
# The keys of these two tables are a type, and a key of it without case or separators.
_ADVICE = {
    ("AgentSkill", "inputschema"): f"It is MCP's: {_NO_ARGUMENTS}",
    ("AgentSkill", "outputschema"): 'It is MCP\'s. Remove it, and list what the skill returns in "outputModes".',
    ("AgentSkill", "parameters"): _NO_ARGUMENTS,
    ("AgentCard", "inputschema"): f"It is MCP's: {_NO_ARGUMENTS}",
    ("AgentCard", "tools"): 'It is MCP\'s. Describe what the agent does in "skills".',
    ("AgentCard", "$schema"): "Strict parsers refuse it. Map the file to the schema in your editor's settings instead.",
    ("AgentCard", "protocolversions"): 'It is from a draft. Give each of supportedInterfaces a "protocolVersion".',
    ("AgentCard", "additionalinterfaces"): "List each interface in supportedInterfaces.",
    ("AgentCard", "supportsextendedagentcard"): 'It is from a draft. Write "extendedAgentCard" in capabilities.',
    ("Part", "file"): 'It is from 0.3. Put "raw" or "url", "mediaType" and "filename" on the part itself.',
    ("Part", "type"): 'It is from 0.1. Remove it: "text", "raw", "url" or "data" says what the part is.',
    ("TaskStatusUpdateEvent", "final"): "It is from 0.3. Remove it: the state says when a stream ends.",
    ("SendMessageConfiguration", "blocking"): 'It is from 0.3. Write "returnImmediately", with the opposite value.',
    ("TaskPushNotificationConfig", "pushnotificationconfig"): 'It is from 0.3. Move its members up beside "taskId".',
    ("AuthenticationInfo", "schemes"): 'It is from 0.3. Write one "scheme", as a string.',
}
_RENAMED = {
    ("Part", "mimetype"): "mediaType",
    ("Message", "content"): "parts",
    ("SendMessageConfiguration", "pushnotificationconfig"): "taskPushNotificationConfig",
    ("APIKeySecurityScheme", "in"): "location",
    ("GetTaskRequest", "taskid"): "id",
    ("CancelTaskRequest", "taskid"): "id",
    ("SubscribeToTaskRequest", "taskid"): "id",
}
_OLD_KINDS = {
    "Task": "task",
    "Message": "message",
    "TaskStatusUpdateEvent": "status-update",
    "TaskArtifactUpdateEvent": "artifact-update",
}
_CARD_HOMES = {
    "AgentCard": "at the top level",
    "AgentCapabilities": "in capabilities",
    "AgentInterface": "in an entry of supportedInterfaces",
    "AgentSkill": "in a skill",
    "AgentProvider": "in provider",
}
_TRAFFIC_HOMES = {
    "Message": "in the message",
    "SendMessageConfiguration": "in the request's configuration",
    "SendMessageRequest": "in the request, beside the message",
    "TaskStatus": "in status",
    "Part": "in a part",
}
_KEYS_OF_MANY_TYPES = ("id", "name", "description", "url", "version", "metadata")


def check_spelling(misspelt_keys: Iterable[MisspeltKey]) -> list[Finding]:
    return [_misspelt_key(misspelt) for misspelt in misspelt_keys]


def _misspelt_key(misspelt: MisspeltKey) -> Finding:
    path = misspelt.path
    wrong, right = quote(path[-1]), quote(misspelt.key)
    if misspelt.repeats_value:
        return CAMEL_CASE.at(path, f"{wrong} repeats {right}. Remove it.", Edit("remove", path))
    if misspelt.is_repeat:
        return CAMEL_CASE.at(path, f"{wrong} and {right} are one field, set twice. Keep the right value under {right}.")
    message = f"A2A keys are camelCase, and some clients read no other spelling. Write {right}."
    return CAMEL_CASE.at(path, message, Edit("rename", path, misspelt.key))


def meant_key(key: str, kind: str, owner: Object, table: Table) -> str | None:
    """The absent key that an unknown one probably stands for."""
    if (kind, fold(key)) in _ADVICE:
        return None
    absent = tuple(name for name in table.fields[kind] if name not in owner)
    renamed = _RENAMED.get((kind, fold(key)))
    return renamed if renamed in absent else closest(key, absent)


def unknown_key(message: Message, key: str, *, meant: str | None) -> Finding:
    """The finding for a key that the object should not have. `meant` is what `meant_key` gives for it."""
    owner, kind, parent, table = message
    path = (*parent, key)
    problem = f"{kind} has no key {quote(key)}."
    if table.is_old:
        advice = f'Write "{meant}".' if meant else "Remove it."
        return IGNORED_KEY.at(path, f"{problem} 0.3 clients and servers ignore it. {advice}")
    if key == "kind" and (kind in _OLD_KINDS or kind == "Part"):
        fix = [Edit("remove", path)] if _has_redundant_kind(owner, kind) else []
        return UNKNOWN_KEY.at(path, f'{problem} 1.0 dropped the 0.3 "kind": remove it.', *fix)
    if meant and meant == _RENAMED.get((kind, fold(key))):
        fix = [Edit("rename", path, meant)] if _can_be_renamed(owner[key], table.fields[kind][meant], table) else []
        return UNKNOWN_KEY.at(path, f'{problem} Write "{meant}".', *fix)
    return UNKNOWN_KEY.at(path, f"{problem} {_advice(key, kind, table, meant=meant)}")


def _has_redundant_kind(owner: Object, kind: str) -> bool:
    """Whether "kind" only says what the object is anyway."""
    actual = _OLD_KINDS.get(kind) or next((name for name in ("text", "data") if name in owner), None)
    return isinstance(owner["kind"], str) and owner["kind"] == actual


def _can_be_renamed(value: Json, new_kind: str, table: Table) -> bool:
    """Whether the value suits its new key as it is. What stands in "content" is seldom a list of 1.0 parts."""
    return new_kind != "Part[]" and isinstance(value, table.json_types(new_kind))


def _advice(key: str, kind: str, table: Table, *, meant: str | None) -> str:
    if advice := _ADVICE.get((kind, fold(key))):
        return advice
    if home := _home_of(key, kind, table):
        return f'It belongs {home}. Or did you mean "{meant}"?' if meant else f"It belongs {home}."
    if similar := meant or closest(key, tuple(table.fields[kind])):
        return f'Did you mean "{similar}"?'
    if kind.startswith("Agent") and kind != "AgentExtension":
        return "Remove it, or move it into the params of one of capabilities.extensions."
    if "metadata" in table.fields[kind]:
        return 'Remove it, or move it into "metadata".'
    return f"Remove it: the keys here are {listed(table.fields[kind], 'and')}."


def _home_of(key: str, kind: str, table: Table) -> str | None:
    """Where a key belongs that a nearby type has, in words."""
    if key in _KEYS_OF_MANY_TYPES or kind.endswith(("Scheme", "Flow")):
        return None
    homes = _CARD_HOMES if kind.startswith("Agent") else _TRAFFIC_HOMES
    return next((home for name, home in homes.items() if fold(key) in table.spellings[name]), None)

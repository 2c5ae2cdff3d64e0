"""Keys that are misspelt, misplaced or unknown, and what to write instead."""

from collections.abc import Iterable

from cardlint.model.findings import Edit, Finding, Rule
from cardlint.model.values import Object, Path
from cardlint.model.wording import closest, fold, listed, quote
from cardlint.spec.spelling import Slip
from cardlint.spec.table import Table

CAMEL_CASE = Rule(id="camel-case", level="error", layer="spec", section="§5.5")
UNKNOWN_KEY = Rule(id="unknown-key", level="error", layer="schema", section="§4")
IGNORED_KEY = Rule(id="ignored-key", level="warning", layer="schema", section="0.3 §6")

_NO_ARGUMENTS = 'A2A skills have no argument schema. Remove it, and show the input with "examples" and "inputModes".'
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
_OLD_KIND = {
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
_EVERYWHERE = ("id", "name", "description", "url", "version", "metadata")


def check_slips(slips: Iterable[Slip]) -> list[Finding]:
    findings = []
    for path, key, twin_agrees in slips:
        wrong, right = quote(path[-1]), quote(key)
        if twin_agrees is None:
            findings.append(CAMEL_CASE.at(path, f"Keys are camelCase: write {right}.", Edit("rename", path, key)))
        elif twin_agrees:
            findings.append(CAMEL_CASE.at(path, f"{wrong} repeats {right}. Remove it.", Edit("remove", path)))
        else:
            message = f"{wrong} and {right} are one field with two values. Keep the right value under {right}."
            findings.append(CAMEL_CASE.at(path, message))
    return findings


def meant_key(key: str, kind: str, owner: Object, table: Table) -> str | None:
    """The absent key that an unknown one probably stands for."""
    if (kind, fold(key)) in _ADVICE:
        return None
    absent = tuple(name for name in table.fields[kind] if name not in owner)
    renamed = _RENAMED.get((kind, fold(key)))
    return renamed if renamed in absent else closest(key, absent)


def unknown_key(path: Path, kind: str, owner: Object, table: Table) -> Finding:
    key = str(path[-1])
    start = f"{kind} has no key {quote(key)}."
    if table.is_old:
        meant = meant_key(key, kind, owner, table)
        return IGNORED_KEY.at(path, f"{start} 0.3 peers ignore it. " + (f'Write "{meant}".' if meant else "Remove it."))
    if key == "kind" and (kind in _OLD_KIND or kind == "Part"):
        said = _OLD_KIND.get(kind) or next((name for name in ("text", "data") if name in owner), None)
        fix = [Edit("remove", path)] if said and owner[key] == said else []
        return UNKNOWN_KEY.at(path, f'{start} 1.0 dropped the 0.3 "kind": remove it.', *fix)
    if advice := _ADVICE.get((kind, fold(key))):
        return UNKNOWN_KEY.at(path, f"{start} {advice}")
    meant = meant_key(key, kind, owner, table)
    if meant and _RENAMED.get((kind, fold(key))) == meant:
        fix = [Edit("rename", path, meant)] * isinstance(owner[key], table.json_types(table.fields[kind][meant]))
        return UNKNOWN_KEY.at(path, f'{start} Write "{meant}".', *(fix if meant != "parts" else ()))
    homes = _CARD_HOMES if kind.startswith("Agent") else {} if kind.endswith(("Scheme", "Flow")) else _TRAFFIC_HOMES
    home = next((home for name, home in homes.items() if fold(key) in table.spellings[name]), None)
    if home and key not in _EVERYWHERE:
        return UNKNOWN_KEY.at(path, f"{start} It belongs {home}." + (f' Or did you mean "{meant}"?' if meant else ""))
    if meant := meant or closest(key, tuple(table.fields[kind])):
        return UNKNOWN_KEY.at(path, f'{start} Did you mean "{meant}"?')
    if kind.startswith("Agent") and kind != "AgentExtension":
        return UNKNOWN_KEY.at(path, f"{start} Remove it, or move it into the params of one of capabilities.extensions.")
    if "metadata" in table.fields[kind]:
        return UNKNOWN_KEY.at(path, f'{start} Remove it, or move it into "metadata".')
    return UNKNOWN_KEY.at(path, f"{start} Remove it: the keys here are {listed(table.fields[kind], 'and')}.")

"""The table of fields for 0.3's ProtoJSON form, which its gRPC and HTTP+JSON bindings use.

It differs from 0.3's JSON-RPC form: a message has `content`, enums have their proto names, and nothing has a `kind`.
The few fields that the official SDKs added after the v0.3.0 tag are here too.
"""

from functools import cache

from cardlint.spec.table import Table

_TEXT = "string"
_TASK_IDS = {"taskId": _TEXT, "contextId": _TEXT}
_EXTENSIBLE = {"metadata": "object", "extensions": "string[]"}
_RESULTS = {"task": "Task", "message": "Message"}
_UPDATES = {"statusUpdate": "TaskStatusUpdateEvent", "artifactUpdate": "TaskArtifactUpdateEvent"}
_CONFIG = "TaskPushNotificationConfig"
_STATES = "UNSPECIFIED SUBMITTED WORKING COMPLETED FAILED CANCELLED INPUT_REQUIRED REJECTED AUTH_REQUIRED"

_FIELDS = {
    "Task": {
        "id": _TEXT,
        "contextId": _TEXT,
        "status": "TaskStatus",
        "artifacts": "Artifact[]",
        "history": "Message[]",
        "metadata": "object",
    },
    "TaskStatus": {"state": "TaskState", "message": "Message", "timestamp": _TEXT},
    "Message": {"messageId": _TEXT, **_TASK_IDS, "role": "Role", "content": "Part[]", **_EXTENSIBLE},
    "Part": {"text": _TEXT, "file": "FilePart", "data": "DataPart", "metadata": "object"},
    "FilePart": {"fileWithUri": _TEXT, "fileWithBytes": "bytes", "mimeType": _TEXT, "name": _TEXT},
    "DataPart": {"data": "object"},
    "Artifact": {"artifactId": _TEXT, "name": _TEXT, "description": _TEXT, "parts": "Part[]", **_EXTENSIBLE},
    "TaskStatusUpdateEvent": {**_TASK_IDS, "status": "TaskStatus", "final": "boolean", "metadata": "object"},
    "TaskArtifactUpdateEvent": {
        **_TASK_IDS,
        "artifact": "Artifact",
        "append": "boolean",
        "lastChunk": "boolean",
        "metadata": "object",
    },
    "PushNotificationConfig": {"id": _TEXT, "url": _TEXT, "token": _TEXT, "authentication": "AuthenticationInfo"},
    "AuthenticationInfo": {"schemes": "string[]", "credentials": _TEXT},
    _CONFIG: {"name": _TEXT, "pushNotificationConfig": "PushNotificationConfig"},
    "SendMessageConfiguration": {
        "acceptedOutputModes": "string[]",
        "pushNotification": "PushNotificationConfig",
        "historyLength": "integer",
        "blocking": "boolean",
    },
    "SendMessageRequest": {"message": "Message", "configuration": "SendMessageConfiguration", "metadata": "object"},
    # This stands for the requests that get, cancel and subscribe to a task. Over HTTP the path gives `id`.
    "TaskRequest": {"name": _TEXT, "id": _TEXT, "historyLength": "integer"},
    # This stands for the requests that get and delete a config.
    "PushConfigRequest": {"name": _TEXT},
    # The proto makes the config itself the HTTP body. The prose and the SDKs send the whole request.
    f"Create{_CONFIG}Request": {
        "parent": _TEXT,
        "configId": _TEXT,
        "config": _CONFIG,
        "name": _TEXT,
        "pushNotificationConfig": "PushNotificationConfig",
    },
    f"List{_CONFIG}Request": {"parent": _TEXT, "pageSize": "integer", "pageToken": _TEXT},
    f"List{_CONFIG}Response": {"configs": f"{_CONFIG}[]", "nextPageToken": _TEXT},
    "SendMessageResponse": _RESULTS,
    "StreamResponse": _RESULTS | _UPDATES,
}

# ProtoJSON leaves out an empty list and `false`, so only what can never be empty is required.
_REQUIRED = {
    "Task": ["id", "contextId", "status"],
    "TaskStatus": ["state"],
    "Message": ["messageId", "role"],
    "Artifact": ["artifactId"],
    "TaskStatusUpdateEvent": ["taskId", "contextId", "status"],
    "TaskArtifactUpdateEvent": ["taskId", "contextId", "artifact"],
    "PushNotificationConfig": ["url"],
    "SendMessageRequest": ["message"],
}


@cache
def old_proto_table() -> Table:
    fields = Table(
        {
            "fields": _FIELDS,
            "required": _REQUIRED,
            "mayBeEmpty": {},
            "optional": {},
            "oneofs": {
                "Part": ["text", "file", "data"],
                "FilePart": ["fileWithUri", "fileWithBytes"],
                "SendMessageResponse": list(_RESULTS),
                "StreamResponse": [*_RESULTS, *_UPDATES],
            },
            "enums": {
                "Role": ["ROLE_UNSPECIFIED", "ROLE_USER", "ROLE_AGENT"],
                "TaskState": [f"TASK_STATE_{state}" for state in _STATES.split()],
            },
            "unions": {},
        }
    )
    fields.is_old = True
    return fields

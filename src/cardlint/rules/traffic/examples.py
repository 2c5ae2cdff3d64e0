"""Builders for the examples of the traffic rules."""

from cardlint.model.findings import Example

MESSAGE = '{"messageId": "m-1", "role": "ROLE_USER", "parts": [{"text": "Next tide?"}]}'


def rpc(method: str = "GetTask", params: str = '{"id": "t-1"}') -> str:
    return f'{{"jsonrpc": "2.0", "id": 1, "method": "{method}", "params": {params}}}'


def reply(member: str, value: str) -> str:
    return f'{{"jsonrpc": "2.0", "id": 1, "{member}": {value}}}'


def task(state: str, name: str = "t-1") -> str:
    return f'{{"id": "{name}", "contextId": "c-1", "status": {{"state": "TASK_STATE_{state}"}}}}'


def update(state: str, name: str = "t-1") -> str:
    return (
        f'{{"statusUpdate": {{"taskId": "{name}", "contextId": "c-1", "status": {{"state": "TASK_STATE_{state}"}}}}}}'
    )


def pair(request: str, response: str) -> str:
    return f'{{"request": {request}, "response": {response}}}'


def post(body: str = rpc(), headers: str = '"A2A-Version": "1.0"', path: str = "/a2a") -> str:
    return f'{{"method": "POST", "url": "https://tides.example.com{path}", "headers": {{{headers}}}, "body": {body}}}'


def sent(request: str, card: str = "", options: str = "") -> Example:
    return Example(card, fixture=f'{{"request": {request}}}', options=options)


def fixture(*values: str, card: str = "") -> Example:
    return Example(card, fixture=values[0] if len(values) == 1 else f"[{', '.join(values)}]")

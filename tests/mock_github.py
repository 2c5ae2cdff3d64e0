"""GitHub's Checks and comments API on loopback, with its documented limits."""

import json
from urllib.parse import parse_qs, urlsplit

ROOT = "/repos/harbour/tides"
BOT = {"login": "github-actions[bot]"}


class GitHub:
    """`trouble` maps a request's number, from 1, to a status, headers, and whether it is carried out all the same."""

    def __init__(self):
        self.requests, self.runs, self.annotations, self.comments = [], [], [], []
        self.trouble = {}
        self.may_write = True

    def __call__(self, method, target, headers, data):
        self.requests.append((method, target))
        status, extra, is_done = self.trouble.get(len(self.requests), (None, {}, True))
        if headers["Authorization"] != "Bearer dummy" or not target.startswith(ROOT):
            return 401, {}, b"{}"
        if method != "GET" and not self.may_write:
            return 403, {}, b'{"message": "Resource not accessible by integration"}'
        url, body = urlsplit(target.removeprefix(ROOT)), json.loads(data or "{}")
        handle = self.check_run if url.path.startswith("/check-runs") else self.comment
        own, links, answer = handle(method, url, body) if is_done else (0, {}, {})
        return status or own, links | extra, json.dumps(answer).encode()

    def check_run(self, method, _url, body):
        output = body.get("output", {})
        batch = output.get("annotations", [])
        is_valid = method == "GET" or (output["title"] and len(output["summary"]) <= 65_535 and len(batch) <= 50)
        for one in batch:
            is_valid &= one["annotation_level"] in ("notice", "warning", "failure") and len(one["title"]) <= 255
            is_valid &= len(one["message"].encode()) <= 65_536 and one["start_line"] == one["end_line"] >= 1
        if not is_valid:
            return 422, {}, {}
        self.runs += [body] * (method == "POST")
        self.annotations += batch
        return 200, {}, {"id": 4, "output": {"annotations_count": len(self.annotations)}}

    def comment(self, method, url, body):
        if method == "GET":
            query = {key: int(value) for key, (value,) in parse_qs(url.query).items()}
            size = min(query.get("per_page", 30), 100)
            end = size * query.get("page", 1)
            links = {"Link": '<next>; rel="next"'} if end < len(self.comments) else {}
            return 200, links, [{"id": n, **one} for n, one in enumerate(self.comments)][end - size : end]
        if len(body["body"]) > 65_536:
            return 422, {}, {}
        if method == "POST":
            self.comments.append({"user": BOT, **body})
        else:
            self.comments[int(url.path.rpartition("/")[2])].update(body)
        return 200, {}, {}

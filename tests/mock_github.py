"""GitHub's API for check runs, comments and reviews on loopback, with its documented rules and limits."""

import json
import re
from typing import NamedTuple
from urllib.parse import parse_qs, urlsplit

ROOT = "/repos/harbour/tides"
BOT = {"login": "github-actions[bot]"}
PERSON = {"login": "harbour-master"}
AUTHORS = {"Bearer dummy": BOT, "Bearer personal": PERSON}
FORBIDDEN = 403, {}, {"message": "Resource not accessible by integration"}
INVALID = 422, {}, {"message": "Unprocessable Entity"}


class Trouble(NamedTuple):
    """What one request gets in place of its answer."""

    status: int
    headers: dict | None = None
    message: str = ""
    is_carried_out: bool = False


class GitHub:
    """`trouble` is by a request's number, from 1. Reviews are held to the pull request that `remote` has open."""

    def __init__(self, remote=None):
        self.remote = remote
        self.requests = []
        self.runs = []
        self.annotations = []
        self.comments = []
        self.reviews = []
        self.review_comments = []
        self.trouble = {}
        self.may_write = True

    def __call__(self, method, target, headers, data):
        self.requests.append((method, target))
        trouble = self.trouble.get(len(self.requests))
        if trouble is None or trouble.is_carried_out:
            author = AUTHORS.get(headers["Authorization"])
            status, answer_headers, answer = self.answer(method, urlsplit(target), json.loads(data or "{}"), author)
        if trouble:
            status, answer_headers, answer = trouble.status, trouble.headers or {}, {"message": trouble.message}
        return status, answer_headers, json.dumps(answer).encode()

    def answer(self, method, url, body, author):
        if author is None:
            return 401, {}, {}
        if url.path == "/user":
            return FORBIDDEN if author is BOT else (200, {}, author)
        if method != "GET" and not self.may_write:
            return FORBIDDEN
        route = method, re.sub(r"\d+", "N", url.path.removeprefix(ROOT))
        if route[1].startswith("/check-runs"):
            return self.check_run(method, body) if author is BOT else FORBIDDEN
        if route == ("GET", "/issues/N/comments"):
            return page_of(self.comments, url.query)
        if route == ("GET", "/pulls/N/comments"):
            return page_of(self.review_comments, url.query)
        if route == ("POST", "/pulls/N/reviews"):
            return self.review(body, author)
        if len(body.get("body", "")) > 65_536:
            return INVALID
        if route == ("POST", "/issues/N/comments"):
            self.comments.append({"user": author, **body})
        elif route == ("PATCH", "/issues/comments/N"):
            self.comments[int(url.path.rpartition("/")[2])].update(body)
        else:
            return 404, {}, {}
        return 200, {}, {}

    def check_run(self, method, body):
        if method != "GET":
            output = body["output"]
            batch = output.get("annotations", [])
            if not output["title"] or len(output["summary"]) > 65_535 or len(batch) > 50:
                return INVALID
            if not all(map(is_valid_annotation, batch)):
                return INVALID
            self.annotations += batch
        if method == "POST":
            self.runs.append(body)
        return 200, {}, {"id": 4, "output": {"annotations_count": len(self.annotations)}}

    def review(self, body, author):
        """One comment that breaks a rule gets the whole review refused."""
        if body["commit_id"] != self.remote.git("rev-parse", "pr") or body["event"] != "COMMENT" or not body["body"]:
            return INVALID
        if not all(map(self.is_in_one_hunk, body["comments"])):
            return INVALID
        self.reviews.append(body)
        self.review_comments += [{"user": author, **comment} for comment in body["comments"]]
        return 200, {}, {}

    def is_in_one_hunk(self, comment):
        if comment["side"] != "RIGHT" or len(comment["body"]) > 65_536:
            return False
        if "start_line" in comment and (comment["start_line"] >= comment["line"] or comment["start_side"] != "RIGHT"):
            return False
        ends = {comment.get("start_line", comment["line"]), comment["line"]}
        return any(ends <= hunk for hunk in self.hunks(comment["path"]))

    def hunks(self, path):
        """The head's line numbers in each hunk of a file, counted row by row from the whole diff."""
        hunks = []
        file = None
        for row in self.remote.git("-c", "core.quotePath=false", "diff", "--find-renames", "main...pr").split("\n"):
            if row.startswith("diff --git"):
                file = None
            elif row.startswith("+++ b/"):
                file = row.removeprefix("+++ b/").rstrip("\t")
            elif file == path and row.startswith("@@"):
                number = int(re.search(r"\+(\d+)", row)[1])
                hunks.append(set())
            elif file == path and row.startswith(("+", " ")):
                hunks[-1].add(number)
                number += 1
        return hunks


def is_valid_annotation(annotation):
    return (
        annotation["path"]
        and annotation["annotation_level"] in ("notice", "warning", "failure")
        and len(annotation["title"]) <= 255
        and len(annotation["message"].encode()) <= 65_536
        and annotation["start_line"] == annotation["end_line"] >= 1
    )


def page_of(items, query):
    numbers = {key: int(value) for key, (value,) in parse_qs(query).items()}
    size = min(numbers.get("per_page", 30), 100)
    end = size * numbers.get("page", 1)
    links = {"Link": '<next>; rel="next"'} if end < len(items) else {}
    return 200, links, [{"id": index, **item} for index, item in enumerate(items)][end - size : end]


def with_suggestions(content, comments):
    """A file's text after "Commit suggestions": each block takes the place of its whole lines."""
    line_end = "\r\n" if "\r\n" in content else "\n"
    lines = content.split(line_end)
    limit = len(lines) + 1
    for comment in sorted(comments, key=lambda comment: -comment["line"]):
        assert comment["line"] < limit, "GitHub cannot apply two suggestions to one line."
        block = re.search(r"(?ms)^(`{3,})suggestion\n(.*?)^\1`*$", comment["body"])[2]
        limit = comment.get("start_line", comment["line"])
        lines[limit - 1 : comment["line"]] = block.split("\n")[:-1]
    return line_end.join(lines)

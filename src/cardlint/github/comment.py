"""One pull request comment, updated in place."""

import hashlib

from cardlint.github.client import Client
from cardlint.model.values import Node

COMMENT_LIMIT = 65_000  # GitHub takes 65,536 characters, and the marker needs some.
_MOST_PAGES = 50


def post_comment(client: Client, number: int, key: str, body: str, is_news: bool) -> None:
    """`key` tells apart the steps of one pull request. With no news, an earlier comment is updated and none is made."""
    marker = f"<!-- cardlint {hashlib.sha256(ascii(key).encode()).hexdigest()[:12]} -->"
    content = {"body": f"{marker}\n{body}"}
    if (own := _find(client, number, marker)) is not None:
        client.call("PATCH", f"/issues/comments/{own}", content)
    elif is_news:
        client.call("POST", f"/issues/{number}/comments", content)


def _find(client: Client, number: int, marker: str) -> int | None:
    """Anyone can write the marker, so the author must be a bot too, as the workflow's token or an app's is."""
    for page in range(1, _MOST_PAGES + 1):
        comments, headers = client.call("GET", f"/issues/{number}/comments?per_page=100&page={page}")
        for comment in Node(comments, ()).items():
            is_bot = str(comment.get("user").get("login").value).endswith("[bot]")
            if str(comment.get("body").value).startswith(marker) and is_bot:
                return int(comment.value["id"])
        if 'rel="next"' not in headers.get("link", ""):
            break
    return None

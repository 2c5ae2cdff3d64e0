"""One comment on a pull request, updated in place."""

import hashlib

from cardlint.github.client import Client

COMMENT_LIMIT = 65_000  # GitHub takes 65,536 characters, and the marker needs some.


def hidden_marker(key: str) -> str:
    """An HTML comment by which a later run knows what an earlier one wrote."""
    return f"<!-- cardlint {hashlib.sha256(ascii(key).encode()).hexdigest()[:12]} -->"


def post_comment(client: Client, *, pull_request: int, key: str, text: str, is_news: bool) -> None:
    """`key` tells apart the steps of one pull request. With no news, an earlier comment is updated and none is made."""
    marker = hidden_marker(key)
    content = {"body": f"{marker}\n{text}"}
    for comment in client.each(f"/issues/{pull_request}/comments"):
        # Anyone can write the marker, so the author must match too.
        if str(comment.get("body").value).startswith(marker) and client.wrote(comment):
            client.call("PATCH", f"/issues/comments/{comment.get('id').value}", content)
            return
    if is_news:
        client.call("POST", f"/issues/{pull_request}/comments", content)

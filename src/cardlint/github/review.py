"""Posts suggestions as one review of the pull request, each suggestion once."""

import re
from collections.abc import Iterable
from itertools import chain, islice

from cardlint.github.client import Client
from cardlint.github.comment import COMMENT_LIMIT, hidden_marker
from cardlint.github.suggestions import Suggestion
from cardlint.model.values import Object
from cardlint.model.wording import counted
from cardlint.reports.markdown_escape import fence_for, prose

_MOST_SUGGESTIONS = 30  # In one review. The next run posts the next ones.


def post_suggestions(client: Client, suggestions: Iterable[Suggestion], *, pull_request: int, head: str) -> None:
    remaining = iter(suggestions)
    first = next(remaining, None)
    if first is None:
        return
    posted = _posted_markers(client, pull_request)
    unposted = (_comment(one) for one in chain([first], remaining) if not posted.issuperset(_markers(one)))
    comments = list(islice((one for one in unposted if len(one["body"]) <= COMMENT_LIMIT), _MOST_SUGGESTIONS))
    if comments:
        body = f"cardlint has {counted(len(comments), 'suggestion')}. `cardlint check --fix` makes the same edits."
        review = {"commit_id": head, "event": "COMMENT", "body": body, "comments": comments}
        client.call("POST", f"/pulls/{pull_request}/reviews", review)


def _posted_markers(client: Client, pull_request: int) -> set[str]:
    markers: set[str] = set()
    for comment in client.each(f"/pulls/{pull_request}/comments"):
        found = re.findall(r"<!-- cardlint \w+ -->", str(comment.get("body").value))
        if found and client.wrote(comment):
            markers.update(found)
    return markers


def _markers(suggestion: Suggestion) -> list[str]:
    """One for each finding. They stay the same when its line moves."""
    keys = [f"{suggestion.file}\n{finding.fingerprint}" for finding in suggestion.edit.findings]
    return [hidden_marker(key) for key in dict.fromkeys(keys)]


def _comment(suggestion: Suggestion) -> Object:
    edit = suggestion.edit
    reasons = dict.fromkeys(f"**{finding.code}**: {prose(finding.message)}" for finding in edit.findings)
    new_text = "".join(f"{line}\n" for line in edit.new_lines)
    fence = fence_for(new_text)
    paragraphs = ["".join(_markers(suggestion)), *reasons, f"{fence}suggestion\n{new_text}{fence}"]
    comment = {"path": suggestion.file, "line": edit.numbers[-1], "side": "RIGHT", "body": "\n\n".join(paragraphs)}
    if len(edit.numbers) > 1:
        comment |= {"start_line": edit.numbers[0], "start_side": "RIGHT"}
    return comment

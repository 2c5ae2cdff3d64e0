"""The check run and the comment, and what happens when the API refuses them."""

import re

import pytest

from cardlint.github.client import ApiError, Client
from kit import CARD, GONE, SMALLER, card, skill
from mock_github import BOT, PERSON, GitHub, Trouble

SECONDARY_LIMIT = Trouble(403, message="You have exceeded a secondary rate limit.")


@pytest.fixture
def post_breaks(remote, post):
    """Runs a pull request that removes this many skills. Breaks are never folded, so each is an annotation."""

    def run(count, **inputs):
        remote.commit({f"a/{CARD}": card({"skills": [*card()["skills"], *(skill(f"s{n}") for n in range(count))]})})
        return post({f"a/{CARD}": card()}, **inputs)

    return run


@pytest.mark.parametrize(
    "trouble",
    [
        {},
        {2: Trouble(429, {"retry-after": "0"})},
        {1: Trouble(403, {"x-ratelimit-remaining": "0", "x-ratelimit-reset": "0"})},
        {3: Trouble(502, is_carried_out=True)},
        {3: Trouble(502)},
    ],
)
def test_the_check_run_gets_every_annotation_once(post_breaks, api, remote, trouble):
    api.trouble = trouble
    step = post_breaks(120)
    assert (step.code, step.annotations, len(api.annotations)) == (1, [], 120)
    assert len({annotation["message"] for annotation in api.annotations}) == 120
    assert [(run["head_sha"], run["conclusion"]) for run in api.runs] == [(remote.git("rev-parse", "pr"), "failure")]


def test_a_clean_run_replaces_a_failed_check_run_and_another_scope_does_not(post, api):
    post({f"a/{CARD}": SMALLER})
    post({f"a/{CARD}": SMALLER}, base="pr")
    post({}, paths="a\nold")
    assert [(run["name"], run["conclusion"]) for run in api.runs] == [
        ("cardlint findings", "failure"),
        ("cardlint findings", "success"),
        ("cardlint findings (a, old)", "success"),
    ]


def test_without_the_permission_commands_post_and_the_verdict_stands(post_breaks, api):
    api.may_write = False
    step = post_breaks(12, comment="true")
    assert (step.code, len(step.annotations), "checks: write" in step.log) == (1, 10, True)
    assert "pull-requests: write" in step.summary


def test_a_clean_run_does_not_ask_for_a_permission_that_it_does_not_need(post, api):
    api.may_write = False
    step = post({})
    assert (step.code, "checks: write" in step.log + step.summary) == (0, False)


@pytest.mark.parametrize(
    "trouble", [Trouble(422), Trouble(429, {"retry-after": "3600"}), Trouble(307, {"Location": "/x"})]
)
def test_when_the_api_fails_midway_commands_post_only_the_rest(post_breaks, api, trouble):
    api.trouble = {3: trouble}
    step = post_breaks(55)
    skills = [re.search(r'"s\d+"', one["message"])[0] for one in [*api.annotations, *step.annotations]]
    assert (step.code, len(skills), len(set(skills)), len(api.requests)) == (1, 55, 55, 3)
    assert "permission" not in step.log


@pytest.fixture
def waits(monkeypatch):
    seconds = []
    monkeypatch.setattr("cardlint.github.client.time.sleep", seconds.append)
    return seconds


def test_a_secondary_rate_limit_is_waited_out(serve, waits):
    api = GitHub()
    api.trouble = {1: SECONDARY_LIMIT}
    client = Client(api_url=serve(api), repository="harbour/tides", token="dummy")
    client.call("POST", "/issues/1/comments", {"body": "Hello"})
    assert (waits, len(api.comments)) == ([60], 1)


def test_a_rate_limit_that_lasts_is_no_missing_permission_and_ends_all_requests(serve, waits):
    api = GitHub()
    api.trouble = {1: SECONDARY_LIMIT, 2: SECONDARY_LIMIT}
    client = Client(api_url=serve(api), repository="harbour/tides", token="dummy")
    for _ in range(2):
        with pytest.raises(ApiError, match="rate limit") as caught:
            client.call("POST", "/issues/1/comments", {"body": "Hello"})
        assert not caught.value.lacks_permission
    assert (waits, len(api.requests)) == ([60], 2)


@pytest.mark.parametrize(("token", "author"), [("dummy", BOT), ("personal", PERSON)])
def test_one_comment_is_kept_and_updated(post, api, token, author):
    assert (post({}, comment="true", token=token).code, api.comments) == (0, [])
    post({f"a/{CARD}": SMALLER}, comment="true", token=token)
    (own,) = api.comments
    copied = {"user": {"login": "someone"}, "body": own["body"]}
    api.comments[:0] = [copied, *[{"user": author, "body": "Hello"}] * 150]
    post({}, comment="true", token=token)
    assert (len(api.comments), "passed" in own["body"], "failed" in copied["body"]) == (152, True, True)


def test_the_comment_is_the_verdict_the_breaks_the_findings_and_a_link(post, api, remote):
    remote.commit({f"b/{CARD}": card({"name": "Moon", "skills": [skill("new"), skill("full")]})})
    edited = {
        "skills/1": skill("neap"),
        "description": "New.",
        "defaultInputModes": ["text"],
        "defaultOutputModes": ["text"],
    }
    moon = card({"name": "Moon", "skills": [skill("new")], "version": "2.0.0"})
    post({f"a/{CARD}": card(edited), f"b/{CARD}": moon, f"old/{CARD}": GONE}, comment="true")
    (comment,) = api.comments
    without_urls = re.sub(r"\]\(https://github.com/harbour/tides/blob/\S+?\)", "]", comment["body"])
    assert [line.partition("**: ")[0].partition("): ")[0] for line in without_urls.splitlines()[1:] if line] == [
        "## ❌ cardlint failed: 2 breaking changes, 1 accepted breaking change and 2 findings",
        "### Breaking changes (2)",
        f"- ❌ [`a/{CARD}:21`] **skill-removed",
        f"- ❌ `old/{CARD}` **card-removed",
        "### Accepted breaking changes (1)",
        f"- 💬 [`b/{CARD}:21`] **skill-removed",
        "### Findings (2)",
        f"- ⚠️ [`a/{CARD}:16`] **media-type** (2 times",
        "The [job summary](https://github.com/harbour/tides/actions/runs/77) has the full report, with 3 compatible "
        "changes. It says how to accept a break.",
    ]


def test_a_huge_report_fits_every_limit(post_breaks, api):
    api.trouble = {3: Trouble(422)}
    step = post_breaks(4000, comment="true")
    assert (len(api.runs), "is cut here" in step.summary) == (1, True)
    assert 900_000 < len(step.summary.encode()) < 2**20
    assert "- and 3,990 more" in api.comments[0]["body"]


def test_the_comment_says_when_repeats_are_in_other_files(post, api):
    post({f"{name}.json": card({"name": name, "colour": 1}) for name in ("b", "c")}, comment="true")
    assert "(2 times in 2 files)" in api.comments[0]["body"]

"""Helpers for tests that compare with a previous version in git."""

from kit import Project

BASE = ("check", "--base", "HEAD")
CONFIG = ".cardlint.toml"


def kinds(project, *words, cwd="."):
    return [change["kind"] for change in project.changes(*words, cwd=cwd)]


def clone(project, *options):
    copy = Project(project.folder.parent / "clone")
    project.git("config", "uploadpack.allowFilter", "true")
    copy.git("clone", "-q", *options, project.folder.as_uri(), ".")
    return copy


def stage(project, files):
    """Stages an edit, and returns the command that pre-commit would run for it."""
    project.write(files).git("add", "-A")
    names = project.git("diff", "--cached", "--name-only", "--no-renames", "--diff-filter=d").splitlines()
    return "hook", *names


def results(project, *words):
    """Every finding and change, as "file level code"."""
    return [
        f"{report['target']} {one['level']} {one.get('rule') or one['kind']}"
        for report in project.report(*words)["reports"]
        for one in (*report["findings"], *report["changes"])
    ]

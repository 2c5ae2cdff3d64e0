"""Files are written whole or not at all, and stay what they were."""

import errno
import os

import pytest

from cardlint.model.values import UsageError
from cardlint.workspace.write import write_files


@pytest.mark.parametrize("content", [b"", b"a much longer text"])
def test_hard_and_symbolic_links_stay_links(tmp_path, content):
    (tmp_path / "file").write_bytes(b"before")
    os.link(tmp_path / "file", tmp_path / "hard")
    (tmp_path / "soft").symlink_to("file")
    write_files({str(tmp_path / "soft"): content})
    assert {path.name: path.read_bytes() for path in tmp_path.iterdir()} == dict.fromkeys(
        ["file", "hard", "soft"], content
    )
    assert ((tmp_path / "soft").is_symlink(), (tmp_path / "hard").samefile(tmp_path / "file")) == (True, True)


@pytest.mark.parametrize("may_change_owner", [True, False])
def test_mode_and_group_stay(tmp_path, monkeypatch, may_change_owner):
    groups = [4321] if os.geteuid() == 0 else [group for group in os.getgroups() if group != os.getegid()]
    if not groups:
        pytest.skip("this user is in one group only")
    path = tmp_path / "file"
    path.write_bytes(b"before")
    os.chown(path, -1, groups[0])
    path.chmod(0o664)

    def refuse(*_):
        raise PermissionError(errno.EPERM, "Operation not permitted")

    monkeypatch.setattr(os, "geteuid", lambda: 1000)
    if not may_change_owner:
        monkeypatch.setattr(os, "chown", refuse)
    write_files({str(path): b"after"})
    assert (path.read_bytes(), path.stat().st_gid, path.stat().st_mode & 0o777) == (b"after", groups[0], 0o664)


def test_when_one_file_cannot_be_written_none_is(tmp_path):
    (tmp_path / "old").write_bytes(b"before")
    contents = {str(tmp_path / name): b"after" for name in ("old", "new", "old/under-a-file")}
    with pytest.raises(UsageError, match="No file was changed"):
        write_files(contents)
    assert {path.name: path.read_bytes() for path in tmp_path.iterdir()} == {"old": b"before"}

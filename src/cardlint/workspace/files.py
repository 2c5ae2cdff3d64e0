"""Reads and writes files."""

import os
import stat

from cardlint.model.values import MAX_BYTES, UsageError
from cardlint.readers.recognise import SAMPLE_BYTES, has_card_name, is_worth_reading


class NotFollowedError(UsageError):
    """A link that leads nowhere, or where we must not go."""


def name_of(path: str) -> str:
    """A path as reports give it: relative to the working directory, with forward slashes."""
    if not path.startswith((".", "/")) and "/." not in path and "//" not in path and os.sep == "/":
        return path
    try:
        return os.path.relpath(path).replace(os.sep, "/")
    except ValueError:  # On another drive.
        return path.replace(os.sep, "/")


class Files:
    """With a `fence`, as in the Action, no link is followed out of that folder or into its .git."""

    def __init__(self, fence: str | None = None) -> None:
        self._fence = os.path.join(os.path.realpath(fence), "") if fence else None

    def require_inside(self, path: str) -> None:
        if self._fence and os.path.abspath(path).startswith(self._fence):
            real = os.path.realpath(path)
            if not real.startswith(self._fence) or ".git" in real[len(self._fence) :].split(os.sep):
                raise NotFollowedError(f"{name_of(path)} is a link that leaves the repository, so it is not followed.")

    def read(self, path: str, sample_first: bool = False) -> bytes:
        """At most a little over the size limit. With `sample_first`, nothing of a large file that is not ours."""
        self.require_inside(path)
        try:
            descriptor = os.open(path, os.O_RDONLY | getattr(os, "O_BINARY", 0) | getattr(os, "O_NONBLOCK", 0))
            try:
                return _read(descriptor, path, sample_first)
            finally:
                os.close(descriptor)
        except OSError as error:
            if os.path.islink(path) and not os.path.exists(path):
                kind = UsageError if has_card_name(path) else NotFollowedError
                raise kind(f"{name_of(path)} is a link to a file that does not exist.") from None
            raise UsageError(f"Cannot read {name_of(path)}: {error.strerror}.") from None


def _read(descriptor: int, path: str, sample_first: bool) -> bytes:
    status = os.fstat(descriptor)
    if not stat.S_ISREG(status.st_mode):
        raise NotFollowedError(f"{name_of(path)} is not a regular file.")
    if status.st_size <= 2 * SAMPLE_BYTES:
        return os.read(descriptor, status.st_size + 1)
    with open(descriptor, "rb", closefd=False) as file:
        head = file.read(SAMPLE_BYTES)
        file.seek(-SAMPLE_BYTES, os.SEEK_END)
        if sample_first and not is_worth_reading(path, head, file.read()):
            return b""
        file.seek(0)
        return file.read(MAX_BYTES + 1)


def write(path: str, data: bytes) -> None:
    """Replaces a file whole or not at all. Its mode stays, and a link stays a link."""
    import tempfile

    real, temporary = os.path.realpath(path), None
    try:
        descriptor, temporary = tempfile.mkstemp(prefix=".cardlint-", suffix=".tmp", dir=os.path.dirname(real))
        with open(descriptor, "wb") as file:
            file.write(data)
            file.flush()
            os.fsync(descriptor)
        status = os.stat(real)
        if hasattr(os, "geteuid") and os.geteuid() == 0:
            os.chown(temporary, status.st_uid, status.st_gid)
        os.chmod(temporary, stat.S_IMODE(status.st_mode))
        os.replace(temporary, real)
    except OSError as error:
        raise UsageError(f"Cannot write {name_of(path)}: {error.strerror}. The file is unchanged.") from None
    finally:
        if temporary and os.path.exists(temporary):
            os.unlink(temporary)

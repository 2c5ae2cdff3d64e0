"""Writes files whole or not at all."""

import os
import stat
import tempfile
from collections.abc import Mapping
from contextlib import suppress

from cardlint.model.values import UsageError
from cardlint.workspace.tree import name_of


def write_files(contents: Mapping[str, bytes]) -> None:
    """Writes every file, or leaves every one as it was. Missing folders are made.

    A file keeps its mode, owner and group, and every symbolic or hard link to it.
    """
    originals: dict[str, bytes | None] = {}
    for path, data in contents.items():
        real = os.path.realpath(path)
        try:
            if os.path.exists(path) and not os.path.isfile(path):  # /dev/stdout or a pipe must not be replaced.
                with open(path, "wb") as stream:
                    stream.write(data)
                continue
            original = _current_content(real)
            _write(real, data, original=original)
            originals.setdefault(real, original)
        except BaseException as error:
            _restore(originals)
            if isinstance(error, OSError):
                raise UsageError(f"Cannot write {name_of(path)}: {error.strerror}. No file was changed.") from None
            raise


def _current_content(path: str) -> bytes | None:
    if not os.path.exists(path):
        return None
    with open(path, "rb") as file:
        return file.read()


def _restore(originals: Mapping[str, bytes | None]) -> None:
    for path, original in originals.items():
        if original is None:
            os.unlink(path)
        else:
            _write(path, original, original=_current_content(path))


def _write(path: str, data: bytes, *, original: bytes | None) -> None:
    """Renames a finished copy over the file, unless a new file could not be all that the old one is."""
    os.makedirs(os.path.dirname(path), exist_ok=True)
    descriptor, temporary = tempfile.mkstemp(prefix=".cardlint-", suffix=".tmp", dir=os.path.dirname(path))
    try:
        with open(descriptor, "wb") as file:
            file.write(data)
            file.flush()
            os.fsync(descriptor)
        if original is None:
            os.chmod(temporary, 0o666 & ~_umask())
        elif not _take_identity(temporary, os.stat(path)):
            _overwrite(path, data, original=original)
            return
        os.replace(temporary, path)
    finally:
        with suppress(FileNotFoundError):
            os.unlink(temporary)


def _umask() -> int:
    current = os.umask(0o077)
    os.umask(current)
    return current


def _take_identity(copy: str, status: os.stat_result) -> bool:
    """Gives a copy the file's owner, group and mode. False if that is not allowed, or the file has hard links."""
    if status.st_nlink > 1:
        return False
    if hasattr(os, "chown"):
        try:
            os.chown(copy, status.st_uid, status.st_gid)
        except PermissionError:
            return False
    os.chmod(copy, stat.S_IMODE(status.st_mode))
    return True


def _overwrite(path: str, data: bytes, *, original: bytes) -> None:
    """Writes into the file itself. The old bytes go back if that fails, and they fit, since nothing is freed first."""
    with open(path, "r+b", buffering=0) as file:
        content = original
        try:
            written = 0
            while written < len(data):
                written += file.write(data[written:])
            content = data
        finally:
            if content is original:
                file.seek(0)
                file.write(original)
            file.truncate(len(content))
            os.fsync(file.fileno())

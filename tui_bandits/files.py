"""Reading a text file, and writing a file so that it is either whole or untouched."""

import os
import re
import shutil
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from tui_bandits.errors import InputError

Stamps = dict[Path, tuple[int, int] | None]
_drafts: set[Path] = set()


def refuse_unwritable(path: Path, *, folder: bool = False) -> None:
    """Quick enough to ask before any work is done."""
    target = Path(os.path.realpath(path))
    if not folder and os.path.lexists(target):
        if not target.is_file():
            raise InputError(f"cannot write {path}: it is not a regular file")
        if not os.access(target, os.W_OK):
            raise InputError(f"cannot write {path}: it is read-only")
    nearest = next(place for place in (*[target] * folder, *target.parents) if os.path.lexists(place))
    if not nearest.is_dir():
        raise InputError(f"cannot write {path}: {nearest} is not a folder")
    if not os.access(nearest, os.W_OK):
        raise InputError(f"cannot write {path}: {nearest} is read-only")


def refuse_replacing(path: Path, *, inputs: Iterable[Path], overwrite: bool, own: bytes = rb"\Z") -> None:
    """An input is never replaced. Another file is with `overwrite`, or if its start matches the pattern `own`."""
    refuse_unwritable(path)
    if not os.path.exists(path):
        return
    if any(map(path.samefile, inputs)):
        raise InputError(f"cannot write {path}: the scenario reads that file; name another")
    with path.open("rb") as file:
        if not overwrite and (start := file.read(2**20)) and not re.match(own, start):
            raise InputError(f"{path} already exists; name another file, or replace it with --overwrite")


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Yield a draft with the same suffix, which takes the place of `path` once the block ends well."""
    refuse_unwritable(path)
    target = Path(os.path.realpath(path))
    draft = target.with_name(f".{os.urandom(16).hex()}{path.suffix}")
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        try:
            _drafts.add(draft)
            yield draft
            if target.exists():
                shutil.copymode(target, draft)
            draft.replace(target)
        finally:
            draft.unlink(missing_ok=True)
            _drafts.discard(draft)
    except OSError as error:
        raise InputError(f"cannot write {path}: {error.strerror or error}") from None


def discard_drafts() -> None:
    """For a process that is about to end without unwinding."""
    for draft in list(_drafts):
        with suppress(OSError):
            draft.unlink()


def write_text(path: Path, text: str) -> None:
    with replacing(path) as draft:
        draft.write_text(text, encoding="utf-8", errors="replace")


def read_text(path: Path, most_bytes: int) -> str:
    try:
        if path.stat().st_size > most_bytes:
            raise InputError(f"{path} is larger than the limit of {most_bytes // 2**20:,} MiB")
        return path.read_text(encoding="utf-8-sig")
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror}") from None
    except UnicodeError:
        raise InputError(f"{path} is not UTF-8 text (it may be UTF-16); save it again as UTF-8") from None


def stamps_of(paths: Iterable[Path]) -> Stamps:
    """What changes when a file is saved; None for one that is missing."""

    def stamp(path: Path) -> tuple[int, int] | None:
        try:
            status = path.stat()
        except OSError:
            return None
        return status.st_mtime_ns, status.st_size

    return {path: stamp(path) for path in paths}

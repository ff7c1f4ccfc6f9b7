"""The envelope of saves and recordings: JSON with a format name, a version and a checksum."""

import hashlib
import json
import os
from collections.abc import Callable
from pathlib import Path
from typing import Any

from ._files import write_atomically

MAX_BYTES = 128 * 1024 * 1024


class SaveError(ValueError):
    """A save or a recording cannot be used. The message gives the file and the cause."""


def write_document(path: str | os.PathLike[str], kind: str, version: int, content: Any) -> None:
    body = _text(content, version > 1)
    head = _text({"format": f"ecs-platforms {kind}", "version": version, "checksum": _checksum(body)}, False)
    data = b'%b,\n"content":%b}\n' % (head[:-1], body)
    if len(data) > MAX_BYTES:
        raise SaveError(f"{path}: this {kind} would be {len(data):,} bytes, over the limit of {MAX_BYTES:,}")
    write_atomically(path, data)


def read_document(
    path: str | os.PathLike[str], kind: str, newest: int, as_first_written: Callable[[Any], Any] | None = None
) -> tuple[int, Any]:
    """Return a file's version and content. A file that cannot be opened raises `OSError`.

    The checksum of version 1 depends on the order of keys, which `as_first_written` puts back.
    """
    with Path(path).open("rb") as file:
        too_large = os.fstat(file.fileno()).st_size > MAX_BYTES
        data = b"" if too_large else file.read(MAX_BYTES + 1)
    if too_large or len(data) > MAX_BYTES:
        raise SaveError(f"{path}: too large for a {kind}: the limit is {MAX_BYTES:,} bytes")
    try:
        document = json.loads(data)
    except (ValueError, RecursionError) as error:
        ours = b"ecs-platforms" in data[:80] or b'{"format":"ecs-platforms'.startswith(data)
        cause = f"cut short or corrupt ({error})" if ours else f"not an ecs-platforms {kind}"
        raise SaveError(f"{path}: {cause}") from None
    found = document.get("format") if isinstance(document, dict) else None
    if found != f"ecs-platforms {kind}":
        other = isinstance(found, str) and found.startswith("ecs-platforms ")
        raise SaveError(f"{path}: not an ecs-platforms {kind}{f', but an {found!s:.40}' if other else ''}")
    version = document.get("version")
    if type(version) is not int or version < 1:
        raise SaveError(f"{path}: corrupt: its version is {version!r:.40}")
    if version > newest:
        raise SaveError(
            f"{path}: version {version} is newer than this release reads ({newest}); upgrade ecs-platforms"
        )
    try:
        content, checksum = document["content"], document["checksum"]
        # This spares writing it out again, unless a tool has laid it out anew.
        as_written = data.partition(b'\n"content":')[2].removesuffix(b"}\n")
        sound = _checksum(as_written) == checksum or _checksum(_text(content, version > 1)) == checksum
        if not sound and version == 1 and as_first_written is not None:
            sound = _checksum(_text(as_first_written(content), False)) == checksum
    except (KeyError, TypeError, ValueError, RecursionError):
        sound = False
    if not sound:
        raise SaveError(f"{path}: corrupt: its content does not match its checksum")
    return version, document["content"]


def _text(content: Any, sort_keys: bool) -> bytes:
    return json.dumps(
        content, separators=(",", ":"), allow_nan=False, sort_keys=sort_keys, check_circular=False
    ).encode("ascii")


def _checksum(body: bytes) -> str:
    return hashlib.sha256(body).hexdigest()

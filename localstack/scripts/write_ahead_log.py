"""An append-only file of JSON entries, one per line."""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any


class CorruptStoreError(Exception):
    """A file of the store cannot be parsed. Starting without it would discard data."""


class WriteAheadLog:
    def __init__(self, path: Path) -> None:
        self._path = path
        self._file = path.open("a+b")

    def recover_entries(self) -> Iterator[Any]:
        """Yields each complete entry, then truncates a partial last one, whose write was never acknowledged."""
        self._file.seek(0)
        valid_length = 0
        for line_number, line in enumerate(self._file, start=1):
            if not line.endswith(b"\n"):
                break
            try:
                entry = json.loads(line)
            except ValueError as error:
                raise CorruptStoreError(f"{self._path} is corrupt at line {line_number}: {error}") from error
            valid_length += len(line)
            yield entry
        self._file.truncate(valid_length)
        self._file.seek(valid_length)

    def append_entry(self, entry: object) -> None:
        """Returns once the kernel has `entry`. It then survives SIGKILL; without fsync, it may not survive a power loss."""
        self._file.write(json.dumps(entry, separators=(",", ":"), check_circular=False).encode("ascii") + b"\n")
        self._file.flush()

    def is_empty(self) -> bool:
        return self._file.tell() == 0

    def close_file(self) -> None:
        self._file.close()

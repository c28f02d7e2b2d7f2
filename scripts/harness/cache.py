"""Keeps the slow products of clang and llc from one run to the next."""

import hashlib
import tempfile
from collections.abc import Callable, Sequence
from pathlib import Path

Inputs = Callable[[], Sequence[str]]


class Cache:
    """Files named by a digest of all that went into them, so none is ever stale."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        folder.mkdir(parents=True, exist_ok=True)

    def file(self, name: str, inputs: Inputs, make: Callable[[Path], object]) -> Path:
        """Returns the file for these inputs, first calling `make` to write it if it is missing."""
        digest = hashlib.sha256("\0".join(inputs()).encode()).hexdigest()[:16]
        path = self._folder / f"{digest}-{name}"
        if not path.exists():
            # Tests share the cache, so a file appears whole or not at all.
            with tempfile.TemporaryDirectory(dir=self._folder) as scratch:
                draft = Path(scratch) / name
                make(draft)
                draft.replace(path)
        return path


class NoCache(Cache):
    """For programs that never come again, where naming the inputs would be wasted work."""

    def file(self, name: str, inputs: Inputs, make: Callable[[Path], object]) -> Path:
        path = Path(tempfile.mkdtemp(dir=self._folder)) / name
        make(path)
        return path

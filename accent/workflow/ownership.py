"""The folder `results/`: which files this package made, and for which run.

A result is written elsewhere, recorded, and then moved in, so a file with no record is the user's. Those
are never touched. Ours are moved to `earlier-results/` once they no longer belong to the present run.
"""

import contextlib
import itertools
import os
import shutil
import sys
import time
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

from accent.errors import stop
from accent.files import checksum, read_json, write_json
from accent.workflow import unrecorded

RECORDS, EARLIER, MODEL = ".made", "earlier-results", "model"
REFUSAL = "and this run would replace it. Move it away, or use another --directory."
LITTER = (".snakemake_timestamp", ".DS_Store", "Thumbs.db", "desktop.ini")


def files_in(place: Path) -> list[Path]:
    inside = place.is_dir() and not place.is_symlink()
    paths = sorted(place.rglob("*")) if inside else [place] * os.path.lexists(place)
    return [path for path in paths if path.name not in LITTER and (path.is_symlink() or not path.is_dir())]


class ResultsFolder:
    """An `edition` is a list of whatever tells one run's results from another's."""

    def __init__(self, root: Path = Path()) -> None:
        self.root, self.folder, self.records = root, root / "results", root / "results" / RECORDS

    def _records(self) -> dict[str, Any]:
        records = {path.stem: read_json(path) for path in sorted(self.records.glob("*.json"))}
        if not unrecorded.has_written(self.folder, records):
            return records
        return unrecorded.records(self.folder, files_in(self.folder)) | records

    def _intact(self, name: str, stamp: list[Any] | None) -> bool:
        if not (path := self.folder / name).is_file():
            return False
        status = path.stat()
        return not stamp or (
            status.st_size == stamp[0] and (status.st_mtime_ns == stamp[1] or checksum(path) == stamp[2])
        )

    def _ours(self, top: str, record: Any) -> list[str]:
        """A result that the user has edited is theirs. A changed file of the model is only damaged."""
        files = record["files"].items() if record else ()
        return [
            name
            for name, stamp in files
            if (self.folder / name).is_file()
            if top == MODEL or self._intact(name, stamp)
        ]

    def _damaged(self, top: str, record: Any) -> bool:
        return top == MODEL and not all(self._intact(*file) for file in record["files"].items())

    def made(self) -> set[str]:
        """The names of our files and folders that are here."""
        return {top for top in self._records() if (self.folder / top).exists()}

    def has_damaged_model(self) -> bool:
        record = self._records().get(MODEL)
        return bool(record) and (self.folder / MODEL).exists() and self._damaged(MODEL, record)

    def refuse_others(self, tops: Iterable[str]) -> None:
        """Stop if any file that is not ours is where one of these results would go."""
        records, problems = self._records(), []
        for top in tops:
            ours = {self.folder / name for name in self._ours(top, records.get(top))}
            problems += [
                f"{path.absolute()} was not made by accent, or has been changed since, {REFUSAL}"
                for path in files_in(self.folder / top)
                if path not in ours
            ]
        stop(problems)

    def set_aside(self, edition: list[str] | None) -> None:
        """Move away all of ours whose edition does not begin so, and a damaged model."""
        stamp = time.strftime("%Y-%m-%d_%H-%M-%S")
        places = (
            self.root / EARLIER / (f"{stamp}_{number}" if number else stamp) for number in itertools.count()
        )
        target = next(place for place in places if not place.exists())
        for top, record in self._records().items():
            if edition and record["edition"][: len(edition)] == edition and not self._damaged(top, record):
                continue
            for name in self._ours(top, record):
                (target / name).parent.mkdir(parents=True, exist_ok=True)
                shutil.move(self.folder / name, target / name)
            if (self.folder / top).is_dir() and not files_in(self.folder / top):
                shutil.rmtree(self.folder / top)
            (self.records / f"{top}.json").unlink(missing_ok=True)
        if target.exists():
            print(f"Results that are not of this run have been moved to {target.absolute()}", file=sys.stderr)

    def begin(self, edition: list[str] | None) -> None:
        """Make this the edition of all that is in the folder, and of what is published from now on."""
        self.forget_edition()
        self.set_aside(edition)
        if edition:
            write_json(self.marker(edition[0]), edition)

    def marker(self, run: str) -> Path:
        """The file that is there once the folder has begun an edition of that run."""
        return self.records / f"run-{run}"

    def forget_edition(self) -> None:
        for marker in self.records.glob("run-*"):
            marker.unlink()

    @contextlib.contextmanager
    def publishing(self, writer: str) -> Iterator[Path]:
        """A folder to write results in, which move into place if all goes well."""
        staging = self.records / f"unfinished-{writer}"
        shutil.rmtree(staging, ignore_errors=True)
        staging.mkdir(parents=True)
        try:
            yield staging
            edition: list[str] = next(map(read_json, self.records.glob("run-*")), [])
            for top in sorted(staging.iterdir()):
                stamps = {path: path.stat() for path in files_in(top)}
                files = {
                    path.relative_to(staging).as_posix(): [it.st_size, it.st_mtime_ns, checksum(path)]
                    for path, it in stamps.items()
                }
                write_json(record := staging / ".record", {"edition": edition, "files": files})
                record.replace(self.records / f"{top.name}.json")
                top.rename(self.folder / top.name)
        finally:
            shutil.rmtree(staging, ignore_errors=True)
            with contextlib.suppress(OSError):  # which are empty only if the first result has failed
                self.records.rmdir()
                self.folder.rmdir()

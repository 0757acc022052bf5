"""The user's files of vectors, matched with the corpus's rows."""

from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np

from accent.corpus.table import Table, places_of
from accent.errors import AccentError, stop
from accent.kaldi.archives import read_vectors, stream
from accent.scoring.matching import Matcher

FORMS = (
    "Give an .npz with the arrays `id` (as str) and `vectors`, or a Kaldi archive of vectors (not its .scp)."
)


def _entries(path: Path) -> Iterator[tuple[str, np.ndarray]]:
    if path.suffix.lower() != ".npz":
        yield from stream([path], read_vectors)
        return
    with np.load(path) as file:
        ids = "id" if "id" in file else "path"
        (name,) = {"vectors"} & set(file) or set(file) - {ids}
        yield from zip(file[ids].astype(str).tolist(), file[name].astype(np.float32), strict=True)


def _read(path: Path) -> list[tuple[str, np.ndarray]]:
    try:
        return list(_entries(path))
    except Exception as error:  # of the zip archive, NumPy or kaldi_io
        raise AccentError(f"vectors: {path} cannot be read ({error!r}). {FORMS}") from None


def match(files: Sequence[Path], rows: Table, listed: Table) -> np.ndarray:
    """(rows, dimensions). A vector's name is a row's id or part of its path, among all that were `listed`."""
    used = set(rows["id"])
    others = listed.where(np.array([name not in used for name in listed["id"]], bool))
    matcher = Matcher(Table({name: np.r_[rows[name], others[name]] for name in ("id", "path")}))
    found, problems, unclear = dict[int, tuple[int, np.ndarray]](), [], dict[int, str]()
    for path in files:
        for name, vector in _read(path):
            closeness, places = matcher.find(name)
            if len(places) > 1:
                problem = f'{path.name}: "{name}" fits several rows. Name the vectors by the rows\' ids.'
                unclear |= dict.fromkeys(places, problem)
            elif places and (earlier := found.get(places[0], (-1, vector)))[0] <= closeness:
                if earlier[0] == closeness and not np.array_equal(earlier[1], vector):
                    problems.append(f'{path.name}: "{name}" has a second vector. Keep one.')
                found[places[0]] = closeness, vector
    stop([*problems, *sorted({unclear[at] for at in range(len(rows)) if at in unclear and at not in found})])
    stop(
        [
            f'vectors: there is none for the row "{name}".'
            for at, name in enumerate(rows["id"])
            if at not in found
        ]
    )
    vectors = [found[at][1] for at in range(len(rows))]
    stop(
        [
            f'vectors: that of "{name}" must be one row of finite numbers, as long as the others.'
            for name, own in zip(rows["id"], vectors, strict=True)
            if own.ndim != 1 or own.shape != vectors[0].shape or not np.isfinite(own).all() or not own.size
        ]
    )
    return np.array(vectors, np.float32)


def stored(keys: Sequence[str], supplied: Path) -> list[np.ndarray]:
    with np.load(supplied) as file:
        return list(file["vectors"][places_of(file["keys"], keys)])

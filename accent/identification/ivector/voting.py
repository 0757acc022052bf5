"""Votes among the i-vector systems: picked on inner scores and, as the paper seems to, on test results."""

import logging
from itertools import groupby
from pathlib import Path

import numpy as np

from accent.files import link, save_constants, write_json
from accent.identification.backends.voting import choose, groups, vote
from accent.identification.family import Reader
from accent.identification.ivector.features import FEATURES
from accent.identification.ivector.model import voter_of
from accent.identification.rows import Rows
from accent.identification.scores import Systems, load_scores, scores_of

log = logging.getLogger(__name__)


def fit(
    rows: Rows, read: Reader, folder: Path, systems: list[Path], fitted: list[Path], seed: int
) -> Systems:
    """Pick the voters among all systems, and in each group. A row's own voters are picked without it."""
    tables = sorted(
        (each for path in systems for each in load_scores(path)), key=lambda each: voter_of(each.system)
    )
    singles = {
        name: scores_of(list(own), rows.keys).astype(np.float32)
        for name, own in groupby(tables, lambda each: each.system)
    }
    voters, arrays = [voter_of(name) for name in singles], list(singles.values())

    def elect(places: np.ndarray) -> tuple[list, np.ndarray]:
        inner = np.array([arrays[place] for place in places])

        def picked(seen: np.ndarray) -> np.ndarray:
            used = seen & rows.whole
            return choose(inner[:, used], rows.labels[used], rows.speakers[used], seed)

        scores = rows.out_of_sample(lambda seen, held: vote(inner[:, held][picked(seen)]))
        return [voters[place] for place in places[picked(rows.whole)]], scores

    chosen, votes = {}, {}
    grouped = {f"ivector/vote/{name}": at for name, at in groups([voter[2] for voter in voters]).items()}
    for name, places in ({"ivector": np.arange(len(voters))} | grouped).items():
        chosen[name], votes[name] = elect(places)
    headline = chosen.pop("ivector")
    log.info("%d of %d systems vote", len(headline), len(voters))

    # With fewest dimensions, the training speakers' vectors are most like new speakers'.
    embedding = max(size for size, _, _ in voters), min(dim for _, dim, _ in voters)
    for path in fitted:
        size, dim = path.parts[-3:-1]
        link(path, folder / size / dim / path.name)
        if (int(size), int(dim)) in {embedding, *(voter[:2] for voter in headline)}:
            link(path.with_name("final.ie"), folder / size / dim / "final.ie")
            link(path.parent.with_name("final.dubm"), folder / size / "final.dubm")
    write_json(
        folder / "voters.json",
        {"classes": len(rows.accents), "voters": headline, "groups": chosen, "vectors": embedding},
    )
    save_constants(folder, FEATURES)
    return votes | singles


def vote_on_test(singles: Systems, labels: np.ndarray, speakers: np.ndarray, seed: int) -> Systems:
    """One choice of voters for the test rows of all folds, among the systems as the paper ran them."""

    def votes(names: list[str], prefix: str) -> Systems:
        stacked = np.array([singles[name] for name in names])
        pairings = [voter_of(name)[2].removeprefix("loso-").removesuffix("-transductive") for name in names]
        grouped = {f"{prefix}/{name}": at for name, at in groups(pairings).items()}
        return {
            name: vote(stacked[at][choose(stacked[at], labels, speakers, seed, cautious=False)])
            for name, at in ({prefix: np.arange(len(names))} | grouped).items()
        }

    left_out = [name for name in singles if "/loso-" in name]
    found = votes([name for name in singles if name not in left_out], "ivector-test-selected")
    if left_out:
        found["ivector-loso"] = vote(np.array([singles[name] for name in left_out]))
        found |= votes(left_out, "ivector-loso-test-selected")
    return found | {
        name: each for name, each in singles.items() if name in left_out or "transductive" in name
    }

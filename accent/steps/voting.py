"""Votes among the i-vector systems: picked on inner scores and, as the paper seems to, on test results."""

import logging
from pathlib import Path

import numpy as np

from accent.backends.voting import choose, groups, vote
from accent.corpus.table import Table
from accent.ivector.model import Model, voter_of
from accent.members import Rows
from accent.scores import TEST, ScoreTable, load_scores, save_scores

log = logging.getLogger(__name__)


def elect(
    table: Table, fold: str, systems: list[Path], inner_folds: int, seed: int, scores: Path, model: Path
) -> None:
    rows = Rows.of(table, fold, inner_folds, seed)
    singles = {each.system: each.scores for path in systems for each in load_scores(path)}
    voters = [voter_of(name) for name in singles]
    speakers = table.find(rows.keys[rows.training])["speaker_key"]

    def cross_fit(places: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The voters picked on all inner rows; and every row's vote, by voters picked without it."""
        arrays = list(singles.values())
        inner, test = (
            np.array([arrays[p][mask] for p in places]) for mask in (rows.training, ~rows.training)
        )

        def held_out(seen: np.ndarray, held: np.ndarray) -> np.ndarray:
            return vote(inner[:, held][choose(inner[:, seen], rows.labels[seen], speakers[seen], seed)])

        chosen = choose(inner, rows.labels, speakers, seed)
        return places[chosen], rows.merge(rows.out_of_sample(held_out), vote(test[chosen])).astype(np.float32)

    chosen, headline = cross_fit(np.arange(len(voters)))
    log.info("%d of %d systems vote", len(chosen), len(voters))
    grouped = groups([pairing for _, _, pairing in voters])
    votes = {f"ivector/vote/{name}": cross_fit(places)[1] for name, places in grouped.items()}
    rows.save(scores, {"ivector": headline} | votes | singles)
    Model(model, len(rows.accents), [voters[place] for place in chosen]).save(model.parent)


def elect_on_test(table: Table, systems: list[Path], seed: int, scores: Path) -> None:
    """One choice of voters for the test rows of all folds, among the systems as the paper ran them."""
    tested = table.where(table["test"] & (table["fold"] >= 0))
    accents = np.unique(table["accent"])
    labels = np.searchsorted(accents, tested["accent"])
    singles: dict[str, np.ndarray] = {}
    for each in (each for path in systems for each in load_scores(path)):
        pooled = singles.setdefault(each.system, np.zeros((len(tested), len(accents)), np.float32))
        pooled[np.searchsorted(tested["key"], each.keys)] = each.scores

    def votes(names: list[str], prefix: str) -> dict[str, np.ndarray]:
        stacked = np.array([singles[name] for name in names])
        pairings = [voter_of(name)[2].removeprefix("loso-").removesuffix("-transductive") for name in names]
        grouped = {prefix: np.arange(len(names))} | {
            f"{prefix}/{n}": at for n, at in groups(pairings).items()
        }
        return {
            name: vote(stacked[at][choose(stacked[at], labels, tested["speaker_key"], seed, cautious=False)])
            for name, at in grouped.items()
        }

    left_out = [name for name in singles if "/loso-" in name]
    found = votes([name for name in singles if name not in left_out], "ivector-test-selected")
    if left_out:
        found["ivector-loso"] = vote(np.array([singles[name] for name in left_out]))
        found |= votes(left_out, "ivector-loso-test-selected")
    found |= {name: each for name, each in singles.items() if name in left_out or "transductive" in name}
    inner = np.full(len(tested), TEST)
    save_scores(scores, [ScoreTable(name, tested["key"], accents, s, inner) for name, s in found.items()])

"""Scoring: whether its intervals and tests keep their word, and what it costs.

python -m benchmarks.scoring coverage [--speakers results/wer_speakers.tsv]
python -m benchmarks.scoring false-alarms
python -m benchmarks.scoring alignment
python -m benchmarks.scoring growth
"""

import argparse
import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

import jiwer
import numpy as np
import pandas as pd
from scipy.special import expit

from accent.corpus.table import Table
from accent.scoring.choice import choose
from accent.scoring.gaps import gap_rows
from accent.scoring.hypotheses import Hypotheses
from accent.scoring.intervals import Rate, gap, paired
from accent.scoring.scored import References, Scored
from accent.scoring.statistics import bootstrap_interval
from accent.scoring.wer import Alignment, align
from accent.tsv import write_tsv
from benchmarks.timing import accent

RANDOM = np.random.default_rng(2024)
Draw = Callable[[int], tuple[np.ndarray, np.ndarray]]


def speakers(count: int, level: float = -1.5, inequality: float = 1) -> tuple[np.ndarray, np.ndarray]:
    """Errors and words. A speaker's odds of an error, and their words, are log-normal."""
    words = np.ceil(60 * RANDOM.lognormal(0, inequality, count)).astype(int)
    return RANDOM.binomial(words, expit(level + RANDOM.normal(size=count))), words


def coverage(given: argparse.Namespace) -> None:
    worlds: dict[str, Draw] = {
        f"{name}, {sizes}": partial(speakers, level=level, inequality=inequality)
        for name, level in (("7%", -3), ("22%", -1.5), ("70%", 1))
        for sizes, inequality in (("equal", 0), ("unequal", 1), ("very unequal", 1.5))
    }
    if given.speakers:
        real = pd.read_csv(given.speakers, sep="\t")
        pool = real[real["condition"] == real["condition"][0]][["errors", "words"]].to_numpy()
        worlds["real speakers"] = lambda count: tuple(pool[RANDOM.integers(len(pool), size=count)].T)
    print("Coverage, %: word error / its gap to 60 speakers / a paired difference / percentile bootstrap")
    for name, draw in worlds.items():
        truth, cells = Rate(*draw(1_000_000)).value, []
        for count in (3, 5, 10, 30, 100):
            hits = []
            for _ in range(given.trials):
                (errors, words), own = draw(count + 60), np.arange(count + 60) < count
                first, second = Rate(errors * own, words * own), Rate(errors * ~own, words * ~own)
                errors, words = errors[own], words[own]
                # A second system mends a share of each speaker's errors, a fifth on average.
                mended = RANDOM.binomial(errors, RANDOM.beta(1, 4, count))
                intervals = first.interval(), gap(first, second)[1:3], paired(mended, words)[1:3]
                low, high = np.array([*intervals, bootstrap_interval(errors, words, draws=400)]).T
                truths = np.array([truth, 0, truth / 5, truth])
                hits.append(np.where(np.isnan(low), np.nan, (low <= truths) & (truths <= high)))
            cells.append(f"{count}: " + "/".join(f"{100 * it:.1f}" for it in np.mean(hits, axis=0)))
        print(f"{name:18}", "  ".join(cells).replace("nan", "-"), flush=True)


def false_alarms(given: argparse.Namespace) -> None:
    """Corpora in which no accent and no system is better than another."""
    print(
        "Corpora, %, with any gap / in which choosing by accent pays / with an accent of twice the odds found"
    )
    for sizes in ([5] * 6, [10] * 6, [30] * 12, [5, 8, 12, 30, 100]):
        accents = np.repeat([f"a{at:02}" for at in range(len(sizes))], sizes)
        keys = [f"{at:04}" for at in range(len(accents))]
        columns = dict.fromkeys(["key", "id", "speaker_key", "text"], keys)
        references = References(Table({**columns, "accent": accents}), str)
        unused: tuple[list[str], Alignment, np.ndarray] = [], align([], []), np.empty(0)
        for inequality in (0, 1):
            alarms = []
            for trial in range(given.trials // 4):
                words = speakers(len(keys), inequality=inequality)[1]
                odds = -1.5 + 0.87 * RANDOM.normal(size=len(keys)) + 0.5 * RANDOM.normal(size=(4, len(keys)))
                odds[3] += np.log(2) * (accents == accents[-1])
                *alike, worse = (
                    Scored(Hypotheses(str(at), "", {}), references, *unused, errors, words)
                    for at, errors in enumerate(RANDOM.binomial(words, expit(odds)))
                )
                null, real = (
                    np.array([row[5] for row in gap_rows(it, references.accents)]) for it in (alike[0], worse)
                )
                difference, *_, p = np.array(choose(alike, trial)[0][0][2:], dtype=float)
                alarms.append([null.min() < 0.05, difference < 0 and p < 0.05, real[-1] < 0.05])
            shares = " / ".join(f"{100 * it:.1f}" for it in np.mean(alarms, axis=0))
            print(f"speakers {sizes}, {'unequal' if inequality else 'equal'}: {shares}", flush=True)


def sentences(count: int, length: int) -> tuple[list[str], list[str]]:
    """References of about `length` words, and hypotheses with about 20% of errors of all kinds."""
    made = ["".join(RANDOM.choice(list("bdfgklmnprstaeiou"), 6)) for _ in range(20_000)]
    vocabulary = np.array(["the", "and", "of", *made[:50], "two", "don't", *made[50:]], dtype=object)
    ends = np.cumsum(RANDOM.integers(length // 2, length * 3 // 2 + 1, count))
    said, other = vocabulary[(len(vocabulary) ** RANDOM.random((2, ends[-1]))).astype(int) - 1]
    fate = RANDOM.choice(4, len(said), p=[0.8, 0.12, 0.04, 0.04])
    heard = np.choose(fate, [said, other, np.full(len(said), "", dtype=object), said + " " + other])
    first, second = ([" ".join(filter(None, own)) for own in np.split(it, ends[:-1])] for it in (said, heard))
    return first, second


def alignment(_: argparse.Namespace) -> None:
    for count, length in ((200_000, 10), (50_000, 40), (5_000, 200), (100, 2_000)):
        said, heard = sentences(count, length)
        start = time.process_time()
        errors = align(map(str.split, said), map(str.split, heard)).counts()[:, 1:].sum()
        middle = time.process_time()
        theirs = jiwer.process_words(said, heard)
        ours, other = middle - start, time.process_time() - middle
        print(
            f"{count:,} utterances of {length} words: {ours:.2f} s of CPU, jiwer {other:.2f} s, "
            f"{other / ours:.1f} times; {errors:,} errors, and by its costs "
            f"{theirs.substitutions + theirs.deletions + theirs.insertions:,}"
        )
        del theirs


def _corpus(folder: Path, count: int) -> None:
    said, heard = sentences(count, 10)
    rows = ((f"{at}.wav", f"s{at // 20}", f"a{at // 20 % 12}", text) for at, text in enumerate(said))
    write_tsv(folder / "manifest.tsv", ["path", "speaker", "accent", "text"], rows)
    write_tsv(folder / "system.tsv", ["id", "hypothesis"], enumerate(heard))


def growth(given: argparse.Namespace) -> None:
    for count in given.sizes:
        with tempfile.TemporaryDirectory() as name:
            _corpus(folder := Path(name), count)
            cost = accent("score", folder / "manifest.tsv", folder / "system.tsv", "--directory", folder)
        print(f"{count:,} utterances: {cost}", flush=True)


if __name__ == "__main__":
    parts = {part.__name__.replace("_", "-"): part for part in (coverage, false_alarms, alignment, growth)}
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("part", choices=parts)
    parser.add_argument("--trials", type=int, default=2000)
    parser.add_argument("--speakers", type=Path, help="a wer_speakers.tsv, as one more population")
    parser.add_argument("--sizes", type=int, nargs="+", default=[10_000, 100_000, 1_000_000])
    options = parser.parse_args()
    parts[options.part](options)

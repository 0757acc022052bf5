"""A fold's adapters: one for each set of speakers that a condition asks for, and those of `best`."""

import functools
from collections.abc import Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np

from accent.corpus.table import Table, units_of
from accent.files import digest, read_json, write_json
from accent.recognition.conditions import shared_choices
from accent.recognition.neural.adapters import Adapter, load_adapter, save_adapter
from accent.recognition.neural.best import Best, Probabilities, fit_best
from accent.recognition.neural.cache import read_cache
from accent.recognition.neural.harm import Verdict, adapt
from accent.recognition.neural.holdout import Example, hold_out
from accent.recognition.neural.training import Recipe
from accent.recognition.neural.whisper import Whisper
from accent.recognition.pools import Pool, speakers_of
from accent.scoring.normaliser import normaliser
from accent.scoring.statistics import speaker_sums
from accent.scoring.wer import count, line_up

LEAST_SECONDS = 10.0
VERDICTS = "verdicts.json"
Weights = Mapping[str, float]


def seconds_of(rows: Table) -> Mapping[str, float]:
    """Each speaker's transcribed speech."""
    rows = rows.where(rows["text"] != "")
    totals = speaker_sums(rows["speaker_key"], rows["seconds"]).tolist() if len(rows) else []
    return dict(zip(np.unique(rows["speaker_key"]).tolist(), totals, strict=True))


class Trained:
    """The folders that `Fold.train` wrote. An adapter is named for its speakers' weights."""

    def __init__(self, folders: Sequence[Path]) -> None:
        self.files = {path.stem: path for folder in folders for path in folder.glob("*.safetensors")}
        self.verdicts = {name: it for folder in folders for name, it in read_json(folder / VERDICTS).items()}

    def verdict(self, weights: Weights) -> Verdict:
        return Verdict(*self.verdicts[digest(weights)])

    def adapter(self, weights: Weights) -> Adapter | None:
        """Whether it was kept or refused. None if there was too little to train one on."""
        return load_adapter(self.files[digest(weights)]) if digest(weights) in self.files else None


class Fold:
    """`rows` may adapt. `rules` are the name and language of the normaliser by which errors are counted."""

    def __init__(
        self, whisper: Whisper, rows: Table, caches: Sequence[Path], rules: tuple[str, str], seed: int
    ) -> None:
        self.whisper, self.recipe, self.normalise = whisper, Recipe(seed=seed), normaliser(*rules)
        self.pool = Pool(speakers_of(rows), seconds_of(rows), LEAST_SECONDS, seed)
        self.rows, cached = rows.where(rows["text"] != ""), read_cache(*caches)
        columns = (
            units_of(self.rows).tolist(),
            *(self.rows[it].tolist() for it in ("accent", "key", "text")),
        )
        self.examples = [
            Example(unit, accent, cached[key]._replace(text=text))
            for unit, accent, key, text in zip(*columns, strict=True)
        ]
        self.split, self.everyone = hold_out(self.examples, seed), self.pool.pooled("")

    def _errors(self, reference: str, hypothesis: str) -> tuple[int, int]:
        said, heard = (self.normalise(text).split() for text in (reference, hypothesis))
        return int(count(line_up(said, heard))[1:].sum()), len(said)

    def of_accents(self, accents: Sequence[str]) -> dict[str, Weights]:
        """The other sets of speakers that conditions ask for, by names for the log, the largest first."""
        asked = shared_choices(self.pool, accents, [""])
        asked.pop(self.everyone, None)
        return {asked[it]: it.weights for it in sorted(asked, key=lambda it: -it.seconds)}

    def train(self, wanted: Mapping[str, Weights], folder: Path, scratch: Path, threads: int) -> None:
        """Several adapters side by side, or one on all the threads. The numbers are the same."""

        def one(name: str, threads: int) -> tuple[str, Verdict]:
            file = f"{digest(wanted[name])}.safetensors"
            own = [wanted[name].get(key, 0.0) for key in self.rows["speaker_key"].tolist()]
            adapter, verdict = adapt(
                self.whisper,
                self.examples,
                own,
                self.split,
                self._errors,
                self.recipe,
                scratch / file,
                threads,
                name,
            )
            if adapter:
                save_adapter(adapter, folder / file)
            return digest(wanted[name]), verdict

        folder.mkdir(parents=True, exist_ok=True)
        with ThreadPoolExecutor(threads) as pool:
            verdicts = pool.map(
                functools.partial(one, threads=max(1, threads // max(len(wanted), 1))), wanted
            )
            write_json(folder / VERDICTS, dict(verdicts))

    def best(self, pooled: Path, heard_as: Sequence[Probabilities], scratch: Path, threads: int) -> Best:
        """`heard_as` has each of `self.rows`' accents, by an identifier that never heard its speaker."""
        adapter = Trained([pooled]).adapter(self.everyone.weights)
        return fit_best(
            self.whisper,
            self.examples,
            heard_as,
            self.split,
            adapter,
            self._errors,
            self.recipe,
            scratch,
            threads,
        )

"""The saved GMM recogniser: `best`, on raw speech."""

from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path

import numpy as np

from accent.acoustic.baseline import Baseline
from accent.acoustic.counts import StoredCounts
from accent.corpus.table import Speech, Table
from accent.files import link, read_json, write_json
from accent.parallel import ordered_map, weighed_blocks
from accent.recognition.gmm.best import Best
from accent.recognition.gmm.decoding import Decoder, Search
from accent.recognition.gmm.fitting import fit_best
from accent.recognition.pools import speakers_of
from accent.recognition.recogniser import Decoded

BATCH_SECONDS = 120  # of recordings that share the reading of the graph


def fit(
    rows: Table,
    speech: object,
    accents: list[str],
    folder: Path,
    baseline: Path,
    graph: Path,
    counts: list[Path],
    search: Search,
) -> None:
    fit_best(Baseline(baseline), speakers_of(rows), StoredCounts(counts), accents).save(folder / "best")
    for name in ("baseline.json", "final.mdl", "regtree"):
        link(baseline / name, folder / "baseline" / name)
    link(graph, folder / "graph")
    write_json(folder / "search.json", asdict(search))


class GmmTranscriber:
    def __init__(self, folder: Path) -> None:
        self.baseline = Baseline(folder / "baseline")
        search = Search(**read_json(folder / "search.json"))
        self.decoder = Decoder(folder / "graph", self.baseline, search)
        self.best = Best.load(folder / "best", self.baseline)
        self.seconds = self.best.frames * self.baseline.front_end.frame_seconds

    def transcribe(self, speech: Sequence[Speech], accents: np.ndarray, threads: int = 1) -> list[str | None]:
        def words(batch: slice) -> list[Decoded | None]:
            return self.best.transcribe(self.decoder, self.baseline.features(speech[batch]), accents[batch])

        seconds = [one.seconds for one in speech]
        batches = weighed_blocks(seconds, min(BATCH_SECONDS, sum(seconds) / threads))
        return [
            found.text if found else None for own in ordered_map(words, batches, threads) for found in own
        ]

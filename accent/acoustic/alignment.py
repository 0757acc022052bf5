"""Forced alignment of speech with its transcript."""

import itertools
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np

from accent.acoustic.baseline import Baseline
from accent.acoustic.graphs import SELF_LOOP_SCALE, Pronunciations, numbered, write_lexicon
from accent.corpus.table import Table
from accent.kaldi.archives import Entries, read_integers, stream, write_integers, write_matrices
from accent.kaldi.process import run
from accent.kaldi.workspace import workspace

SCALES = ["--transition-scale=1.0", "--acoustic-scale=0.1", f"--self-loop-scale={SELF_LOOP_SCALE}"]
BEAMS = ["--beam=20", "--retry-beam=500"]  # wide, for speech unlike the baseline's
NO_WORD = -1


class Segments(NamedTuple):
    """An aligned utterance, phone by phone. Each array is (phones,)."""

    phones: np.ndarray  # ids; `Baseline.phones.names` has their names
    starts: np.ndarray  # frames
    lengths: np.ndarray
    words: np.ndarray  # the place of the phone's word in the transcript, or NO_WORD for a pause


def alignment_lexicon(baseline: Baseline, transcripts: Iterable[Sequence[str]]) -> Pronunciations:
    """Pronunciations of every word of the normalised transcripts; for a word with none, the garbage phone."""
    words = {word for transcript in transcripts for word in transcript}
    return {word: [(baseline.phones.garbage,)] for word in words} | baseline.pronounce(words)


def write_transcripts(path: Path, transcripts: Mapping[str, Sequence[str]], lexicon: Pronunciations) -> None:
    labels = numbered(lexicon)
    with path.open("wb") as file:
        entries = ((key, [labels[word] for word in words]) for key, words in transcripts.items())
        write_integers(file, ((key, np.array(numbers, np.int32)) for key, numbers in entries))


def align(
    baseline: Baseline, features: Entries, transcripts: Mapping[str, Sequence[str]], lexicon: Pronunciations
) -> dict[str, np.ndarray]:
    """A transition id a frame for each key. One with no words, or that will not align, is left out."""
    # Kaldi fails when nothing aligns, so a pause with no words, which always does, goes first.
    pause = np.zeros((50, baseline.model.gaussians.means.shape[1]), np.float32)
    entries = itertools.chain([("-", pause)], (entry for entry in features if transcripts.get(entry[0])))
    with workspace(baseline.folder / "tree", baseline.folder / "final.mdl") as folder:
        write_lexicon(folder / "L.fst", lexicon, baseline.phones.pause)
        write_transcripts(folder / "text", {"-": [], **transcripts}, lexicon)
        files = [folder / "tree", folder / "final.mdl", folder / "L.fst", "ark:-", f"ark:{folder / 'text'}"]
        command = ["gmm-align", *SCALES, *BEAMS, *files, f"ark:{folder / 'alignments'}"]
        run(command, feed=lambda file: write_matrices(file, entries))
        return {key: ids for key, ids in stream([folder / "alignments"], read_integers) if key != "-"}


def segment(
    baseline: Baseline, alignment: np.ndarray, words: Sequence[str], lexicon: Pronunciations
) -> Segments:
    """Cut what `align` returned for these words into phones, and tell which word each belongs to."""
    transitions = baseline.model.transitions
    starts = transitions.phone_starts(alignment)
    phones = transitions.phone[alignment[starts]]
    said = tuple(phones.tolist())
    # reached[phones consumed][words consumed] is where that parse came from.
    reached: list[dict[int, tuple[int, int]]] = [{} for _ in range(len(said) + 1)]
    reached[0][0] = (0, 0)
    for place, phone in enumerate(said):
        for done in reached[place]:
            for variant in lexicon[words[done]] if done < len(words) else ():
                if said[place : place + len(variant)] == variant:
                    reached[place + len(variant)].setdefault(done + 1, (place, done))
            if phone == baseline.phones.pause:
                reached[place + 1].setdefault(done, (place, done))
    owners = np.full(len(said), NO_WORD)
    place, done = len(said), len(words)
    while place:
        start, before = reached[place][done]
        owners[start:place] = before if before < done else NO_WORD
        place, done = start, before
    return Segments(phones, starts, np.diff(starts, append=len(alignment)), owners)


def ends_of(
    baseline: Baseline, rows: Table, aligned: Entries, openings: Mapping[str, str]
) -> dict[str, float]:
    """For each aligned row, the time in the middle of whatever pause follows its opening words."""
    said, ends = baseline.transcripts(rows), {}
    lexicon = alignment_lexicon(baseline, said.values())
    for key, alignment in aligned:
        if 0 < (count := len(baseline.words(openings[key]))) < len(said[key]):
            _, starts, _, words = segment(baseline, alignment, said[key], lexicon)
            pause = starts[[np.flatnonzero(words == count - 1)[-1] + 1, np.flatnonzero(words == count)[0]]]
            ends[key] = float(pause.mean()) * baseline.front_end.frame_seconds
    return ends

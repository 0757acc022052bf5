"""What the baseline has to report: rows that would not align, missing words, and word times."""

from collections import Counter
from collections.abc import Container, Iterable, Iterator, Mapping, Sequence
from pathlib import Path

import numpy as np

from accent.acoustic.alignment import NO_WORD, alignment_lexicon, segment
from accent.acoustic.baseline import Baseline
from accent.corpus.table import Table
from accent.scoring.formats import htk_label, plain_id, write_lines, write_mlf
from accent.scoring.hypotheses import Hypotheses

HTK_UNITS = 10_000_000  # in a second


def unusable(dataset: str, rows: Table, usable: Container[str], said: Container[str]) -> Iterator[list[str]]:
    for key, name in zip(rows["key"].tolist(), rows["id"], strict=True):
        if key not in usable:
            yield [dataset, name, "will not align" if key in said else "no transcript"]


def uncut(rows: Table, view: Table) -> Iterator[list[str]]:
    for name in rows["id"][~np.isin(rows["key"], view["parents"].astype(str))]:
        yield ["corpus", name, "not scored, since it could not be cut at a sentence end"]


def failures(dataset: str, rows: Table, systems: Iterable[Hypotheses]) -> Iterator[list[str]]:
    for one in systems:
        for name in rows.find(sorted(key for key, text in one.texts.items() if text is None))["id"]:
            yield [dataset, name, f"decode failed in {one.system}"]


def missing_words(baseline: Baseline, transcripts: Iterable[Sequence[str]]) -> list[tuple[str, int]]:
    spoken = Counter(word for words in transcripts for word in words)
    lacking = spoken.keys() - baseline.pronounce(spoken).keys()
    return sorted(((word, spoken[word]) for word in lacking), key=lambda pair: (-pair[1], pair[0]))


def write_forced(stem: Path, baseline: Baseline, rows: Table, alignments: Mapping[str, np.ndarray]) -> None:
    """Times of words in `stem`.ctm, and of phones and words in `stem`.mlf."""
    said, phones, frame_seconds = (
        baseline.transcripts(rows),
        baseline.phones.names,
        baseline.front_end.frame_seconds,
    )
    lexicon, ctm, labels = alignment_lexicon(baseline, said.values()), [], {}
    for key, name in zip(alignments, map(plain_id, rows.find(list(alignments))["id"]), strict=True):
        segments, words = segment(baseline, alignments[key], said[key], lexicon), said[key]
        spoken = segments.words != NO_WORD
        _, firsts = np.unique(segments.words[spoken], return_index=True)
        opening = dict(zip(np.flatnonzero(spoken)[firsts].tolist(), words, strict=True))
        lengths = np.add.reduceat(segments.lengths[spoken], firsts) * frame_seconds
        for (first, word), length in zip(opening.items(), lengths, strict=True):
            ctm.append(f"{name} 1 {segments.starts[first] * frame_seconds:.2f} {length:.2f} {word}")
        edges = np.r_[segments.starts, segments.lengths.sum()] * round(frame_seconds * HTK_UNITS)
        labels[name] = [
            f"{edges[place]} {edges[place + 1]} {htk_label(phones[phone])}"
            + (f" {htk_label(opening[place])}" if place in opening else "")
            for place, phone in enumerate(segments.phones)
        ]
    write_lines(stem.with_suffix(".ctm"), ctm)
    write_mlf(stem.with_suffix(".mlf"), "lab", labels.items())

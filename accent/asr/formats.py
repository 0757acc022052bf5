"""Transcripts and alignments in the formats of Kaldi, HTK and sclite."""

from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from urllib.parse import quote

import numpy as np

from accent.asr.alignment import NO_WORD, Segments
from accent.asr.wer import Pairs

HTK_UNITS = 10_000_000  # in a second


def plain_id(name: str) -> str:
    """A user's id with no space, quote, bracket or slash: these formats have no other way to hold them."""
    return quote(name, safe="")


def _write(path: Path, lines: Iterable[str]) -> None:
    path.write_text("".join(f"{line}\n" for line in lines), encoding="utf-8")


def _htk_label(label: str) -> str:
    """Bare, a label that begins with a digit would be read as a time."""
    return label if label[0].isalpha() else '"{}"'.format(label.replace("\\", "\\\\").replace('"', '\\"'))


def _write_mlf(path: Path, extension: str, labels: Mapping[str, Iterable[str]]) -> None:
    entries = ([f'"*/{name}.{extension}"', *lines, "."] for name, lines in labels.items())
    _write(path, ["#!MLF!#", *(line for entry in entries for line in entry)])


def write_transcripts(
    stem: Path, words: Mapping[str, Sequence[str]], speakers: Mapping[str, str], extension: str
) -> None:
    """`stem`.txt for Kaldi, `stem`.mlf for HTK and `stem`.trn for sclite. Both mappings go by plain id."""
    _write(stem.with_suffix(".txt"), (" ".join([name, *said]) for name, said in words.items()))
    _write_mlf(
        stem.with_suffix(".mlf"), extension, {name: map(_htk_label, said) for name, said in words.items()}
    )
    _write(
        stem.with_suffix(".trn"),
        (" ".join([*said, f"({speakers[name]}-{name})"]) for name, said in words.items()),
    )


def write_lined_up(path: Path, pairs: Mapping[str, Pairs]) -> None:
    """As Kaldi's `align-text` does."""
    _write(path, (f"{name} " + " ; ".join(map(" ".join, own)) for name, own in pairs.items()))


def write_forced(
    stem: Path,
    aligned: Mapping[str, tuple[Segments, Sequence[str]]],
    phones: Sequence[str],
    frame_seconds: float,
) -> None:
    """Times of words in `stem`.ctm, and of phones and words in `stem`.mlf."""
    ctm, labels = [], {}
    for name, (segments, words) in aligned.items():
        spoken = segments.words != NO_WORD
        _, firsts = np.unique(segments.words[spoken], return_index=True)
        opening = dict(zip(np.flatnonzero(spoken)[firsts].tolist(), words, strict=True))
        lengths = np.add.reduceat(segments.lengths[spoken], firsts) * frame_seconds
        for (first, word), length in zip(opening.items(), lengths, strict=True):
            ctm.append(f"{name} 1 {segments.starts[first] * frame_seconds:.2f} {length:.2f} {word}")
        edges = np.r_[segments.starts, segments.lengths.sum()] * round(frame_seconds * HTK_UNITS)
        labels[name] = [
            f"{edges[place]} {edges[place + 1]} {_htk_label(phones[phone])}"
            + (f" {_htk_label(opening[place])}" if place in opening else "")
            for place, phone in enumerate(segments.phones)
        ]
    _write(stem.with_suffix(".ctm"), ctm)
    _write_mlf(stem.with_suffix(".mlf"), "lab", labels)


def hresults(title: str, counts: np.ndarray) -> str:
    """The summary that HTK's HResults prints, from the (utterances, 4) counts of `accent.asr.wer`."""
    hits, substituted, deleted, inserted = counts.sum(axis=0)
    words, sentences, right = hits + substituted + deleted, len(counts), np.sum(~counts[:, 1:].any(axis=1))
    return (
        f"{f' {title} ':-^67}\n"
        f"SENT: %Correct={100 * right / sentences:.2f} [H={right}, S={sentences - right}, N={sentences}]\n"
        f"WORD: %Corr={100 * hits / words:.2f}, Acc={100 * (hits - inserted) / words:.2f} "
        f"[H={hits}, D={deleted}, S={substituted}, I={inserted}, N={words}]\n"
    )

"""Transcripts and alignments in the formats of Kaldi, HTK and sclite."""

from collections.abc import Iterable, Mapping
from itertools import chain
from pathlib import Path
from urllib.parse import quote

import numpy as np

from accent.scoring.wer import Pairs


def plain_id(name: str) -> str:
    """A user's id with no space, quote, bracket or slash: these formats have no other way to hold them."""
    return quote(name, safe="")


def write_lines(path: Path, lines: Iterable[str]) -> None:
    with path.open("w", encoding="utf-8") as file:
        file.writelines(f"{line}\n" for line in lines)


def htk_label(label: str) -> str:
    """Bare, a label that begins with a digit would be read as a time."""
    return label if label[0].isalpha() else '"{}"'.format(label.replace("\\", "\\\\").replace('"', '\\"'))


def write_mlf(path: Path, extension: str, labels: Iterable[tuple[str, Iterable[str]]]) -> None:
    entries = ("\n".join([f'"*/{name}.{extension}"', *lines, "."]) for name, lines in labels)
    write_lines(path, chain(["#!MLF!#"], entries))


def write_transcripts(stem: Path, texts: Mapping[str, str], speakers: Iterable[str], extension: str) -> None:
    """`stem`.txt for Kaldi, `stem`.mlf for HTK and `stem`.trn for sclite. `texts` go by plain id."""
    write_lines(Path(f"{stem}.txt"), (f"{name} {text}".rstrip() for name, text in texts.items()))
    entries = ((name, map(htk_label, text.split())) for name, text in texts.items())
    write_mlf(Path(f"{stem}.mlf"), extension, entries)
    lines = zip(texts.items(), speakers, strict=True)
    write_lines(Path(f"{stem}.trn"), (f"{text} ({who}-{name})".lstrip() for (name, text), who in lines))


def write_lined_up(path: Path, pairs: Iterable[tuple[str, Pairs]]) -> None:
    """As Kaldi's `align-text` does."""
    write_lines(path, (f"{name} " + " ; ".join(map(" ".join, own)) for name, own in pairs))


def hresults(title: str, counts: np.ndarray) -> str:
    """The summary that HTK's HResults prints, from the (utterances, 4) counts of `accent.scoring.wer`."""
    hits, substituted, deleted, inserted = counts.sum(axis=0)
    words, sentences, right = hits + substituted + deleted, len(counts), np.sum(~counts[:, 1:].any(axis=1))
    return (
        f"{f' {title} ':-^67}\n"
        f"SENT: %Correct={100 * right / sentences:.2f} [H={right}, S={sentences - right}, N={sentences}]\n"
        f"WORD: %Corr={100 * hits / words:.2f}, Acc={100 * (hits - inserted) / words:.2f} "
        f"[H={hits}, D={deleted}, S={substituted}, I={inserted}, N={words}]\n"
    )

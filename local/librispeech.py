"""LibriSpeech, or any of its subsets. It has no accent labels: use it as a baseline corpus."""

import re
from collections.abc import Iterator
from pathlib import Path

from accent.corpus.layouts import find, text_if_any
from accent.corpus.notes import put_off
from accent.corpus.textfiles import read_pairs


def load(path: Path) -> Iterator[dict[str, object]]:
    transcripts = list(find(path, ".trans.txt"))
    listings = {folder / "SPEAKERS.TXT" for file in transcripts for folder in file.parents[2:4]}
    readers = "\n".join(map(text_if_any, sorted(listings)))
    genders = dict(re.findall(r"^(\d+)\s*\|\s*([FM])", readers, re.MULTILINE))
    for transcript in transcripts:
        texts = {}
        with put_off():
            texts = read_pairs(transcript)
        for name, text in texts.items():
            speaker, audio = name.partition("-")[0], transcript.with_name(f"{name}.flac")
            yield {
                "id": name,
                "path": audio,
                "speaker": speaker,
                "gender": genders.get(speaker),
                "text": text,
            }

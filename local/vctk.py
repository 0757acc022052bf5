"""VCTK 0.92 (the first microphone) or 0.80."""

from collections.abc import Iterator
from pathlib import Path

from accent.corpus.layouts import AUDIO, find, find_one, text_if_any
from accent.corpus.textfiles import read_pairs


def load(path: Path) -> Iterator[dict[str, object]]:
    index = find_one(path, "speaker-info.txt")
    people = {name.removeprefix("p"): facts.split() for name, facts in read_pairs(index).items()}
    for file in find(index.parent, *AUDIO):
        if file.stem.endswith("_mic2"):
            yield {"path": file, "left_out": "the second microphone has the same utterance again"}
            continue
        name, speaker = file.stem.removesuffix("_mic1"), file.stem.partition("_")[0]
        _, gender, accent, *_ = people.get(speaker.removeprefix("p"), ["", "", ""])
        text = text_if_any(index.parent / "txt" / speaker / f"{name}.txt")
        yield {"id": name, "path": file, "speaker": speaker, "accent": accent, "gender": gender, "text": text}

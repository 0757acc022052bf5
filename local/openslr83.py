"""OpenSLR 83, the UK and Ireland English dialect corpus: its zips unpacked into one folder or several."""

from collections.abc import Iterator
from pathlib import Path

from accent.corpus.layouts import find
from accent.corpus.textfiles import read_text

DIALECTS = {
    "ir": "irish",
    "mi": "midlands",
    "no": "northern",
    "sc": "scottish",
    "so": "southern",
    "we": "welsh",
}


def load(path: Path) -> Iterator[dict[str, object]]:
    texts: dict[str, str] = {}
    for index in find(path, "line_index.csv", "line_index_all.csv"):
        lines = (line.split(",", 2) for line in read_text(index).splitlines() if line.count(",") >= 2)
        texts |= {name.strip(): text for _, name, text in lines}
    recordings = {file.stem: file for file in find(path, ".wav")}
    unpacked = {name[:3] for name in recordings}
    for name in sorted(texts.keys() | recordings.keys()):
        yield {
            "id": name,
            "path": recordings.get(name, f"{name}.wav"),
            "speaker": name.rpartition("_")[0],
            "accent": DIALECTS.get(name[:2]),
            "gender": name[2:3],
            "text": texts.get(name),
            "left_out": "" if name[:3] in unpacked else "its zip is not unpacked here",
        }

"""The Speech Accent Archive. The accent is the first language or, if English, `english_<country>`."""

from collections.abc import Iterator
from pathlib import Path

from accent.corpus.layouts import find_audio, find_one, text_if_any
from accent.corpus.places import composed
from accent.corpus.sheets import read_sheet

COLUMNS = dict.fromkeys(("filename", "nativelanguage", "sex", "country", "filemissing"), "")


def load(path: Path) -> Iterator[dict[str, object]]:
    index = find_one(path, "speakers_all.csv")
    text = text_if_any(index.with_name("reading-passage.txt"))
    recordings = {composed(file.stem): file for file in find_audio(index.parent)}
    for row in read_sheet(index, list(COLUMNS), COLUMNS):
        name, language = composed(row["filename"]), row["nativelanguage"]
        absent = row["filemissing"].lower() == "true" or name not in recordings
        yield {
            "place": row["place"],
            "id": name,
            "path": recordings.get(name, f"recordings/{name}.mp3"),
            "speaker": name,
            "accent": f"english_{row['country']}" if language == "english" else language,
            "gender": row["sex"].replace("famale", "female"),
            "text": text,
            "left_out": "the archive has no recording of this speaker" if absent else "",
        }

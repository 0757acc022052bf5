"""L2-ARCTIC's read speech. The accent is the first language."""

from collections.abc import Iterator
from pathlib import Path

from accent.corpus.layouts import find, text_if_any

SPEAKERS = {
    "arabic": "ABA YBAA SKA ZHAA",
    "hindi": "ASI RRBI SVBI TNI",
    "korean": "HKK YKWK HJK YDCK",
    "mandarin": "BWC TXHC LXC NCC",
    "spanish": "EBVS ERMS MBMPS NJS",
    "vietnamese": "HQTV TLV PNV THV",
}
LABELS = {
    speaker: {"accent": language, "gender": gender}
    for language, speakers in SPEAKERS.items()
    for speaker, gender in zip(speakers.split(), "mmff", strict=True)
}


def load(path: Path) -> Iterator[dict[str, object]]:
    for file in find(path, ".wav"):
        home = file.parent.parent
        if home.name not in LABELS:
            yield {"path": file, "left_out": "the file is not in a speaker's wav folder"}
            continue
        text = text_if_any(home / "transcript" / f"{file.stem}.txt")
        yield {
            "id": f"{home.name}/{file.stem}",
            "path": file,
            "speaker": home.name,
            "text": text,
            **LABELS[home.name],
        }

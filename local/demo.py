"""Synthetic speakers. The rows are known at once, and a job makes their audio."""

import json
import random
from collections.abc import Iterator
from pathlib import Path

from accent.corpus.demo.sentences import sentence

ACCENTS = {
    "received": "en-gb-x-rp",
    "scottish": "en-gb-scotland",
    "lancashire": "en-gb-x-gbclan",
    "west_midlands": "en-gb-x-gbcwmd",
    "american": "en-us",
    "caribbean": "en-029",
}
SECONDS_PER_LETTER = 0.055


def load(
    path: Path | None, speakers: int = 12, sentences: int = 3, native: bool | str = False
) -> Iterator[dict[str, object]]:
    group = "native-test" if native == "test" else "native" if native else "accented"
    for accent, voice in ({group: "en"} if native else ACCENTS).items():
        for number in range(speakers):
            speaker, gender = f"{accent}{number + 1:02d}", "fm"[number % 2]
            for part in "ABC":
                chance = random.Random(speaker + part)
                said = [sentence(chance, group) for _ in range(sentences)]
                # A recogniser trains best on short utterances, and an accent shows best in long ones.
                for line, text in enumerate(said if native else [" ".join(said)], 1):
                    yield {
                        "id": f"{speaker}-{part}{line if native else ''}",
                        "path": "/synthetic",
                        "recipe": json.dumps([speaker, gender, voice, text]),
                        "seconds": 0.4 + SECONDS_PER_LETTER * len(text),
                        "speaker": speaker,
                        "accent": accent,
                        "gender": gender,
                        "part": part,
                        "text": text,
                    }

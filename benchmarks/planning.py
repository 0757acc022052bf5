"""Time and memory of planning a corpus with the size and shape of English Common Voice.

python -m benchmarks.planning CLIP FOLDER [--rows 1900000]

The table is made up. Every clip that can be selected is a link to CLIP, so nothing is run but the plan.
"""

import argparse
from pathlib import Path

import numpy as np

from benchmarks.timing import workflow

SPEAKERS = 90_000
ACCENTS = {"": 0.45, "us": 0.27, "england": 0.1, "indian": 0.08, "canada": 0.05, "australia": 0.04}
ACCENTS |= {"scotland": 0.006, "ireland": 0.004}
SELECTIONS: dict[str, dict[str, object]] = {
    "two small accents": {"accents": ["scotland", "ireland"]},
    "every accent, a minute a speaker": {"max_minutes_per_speaker": 1},
}


def write_corpus(folder: Path, clip: Path, rows: int) -> None:
    """A few speakers hold most clips."""
    chance, shares = np.random.default_rng(0), 1 / np.arange(20, 20 + SPEAKERS)
    accents = chance.choice(list(ACCENTS), SPEAKERS, p=list(ACCENTS.values())).tolist()
    names = [chance.bytes(64).hex() for _ in range(SPEAKERS)]
    (folder / "clips").mkdir(parents=True)
    with (folder / "validated.tsv").open("w") as file:
        print("client_id", "path", "sentence", "up_votes", "age", "gender", "accents", sep="\t", file=file)
        for row, who in enumerate(chance.choice(SPEAKERS, rows, p=shares / shares.sum()).tolist()):
            path, text = (
                f"common_voice_en_{row}.mp3",
                f"This sentence is number {row} of those that were read.",
            )
            print(names[who], path, text, 2, "thirties", "", accents[who], sep="\t", file=file)
            if accents[who]:
                (folder / "clips" / path).symlink_to(clip)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("clip", type=Path)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--rows", type=int, default=1_900_000)
    given = parser.parse_args()
    if not (corpus := given.folder.resolve() / "corpus").exists():
        write_corpus(corpus, given.clip.resolve(), given.rows)
    for number, (name, selection) in enumerate(SELECTIONS.items()):
        source = {"path": str(corpus), "loader": "common_voice", "drop_unlabelled": True, **selection}
        cost = workflow(given.folder / str(number), {"corpus": source, "systems": ["ivector"]}, "--dry-run")
        print(f"{name}: {cost}", flush=True)


if __name__ == "__main__":
    main()

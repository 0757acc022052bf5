"""How a run on saa12 holds in babble, in a reverberant room, on other corpora's clips, and on other sounds.

python -m benchmarks.elsewhere RUN DATA [--speakers N] [--refuse FOLDER...]

The babble is other people's speech and the room is simulated by mirror images, as in no training.
"""

import argparse
import itertools
from collections import Counter
from pathlib import Path

import numpy as np
from scipy.signal import fftconvolve

from accent.corpus.audio import finish, read_recording
from accent.corpus.cuts import PieceLength
from accent.corpus.detector import detector
from accent.corpus.sampling import spread_rows
from accent.corpus.stored import StoredSpeech
from accent.corpus.table import Speech, Table, scored_rows
from accent.identification.fusion.model import Fusions
from accent.identification.identifier import Identifier
from accent.identification.scores import FUSED, answers, load_scores, scores_of
from accent.model import Model
from accent.tsv import read_tsv

RATE, TALKERS, DECIBELS, REVERBERATION, SOUND_SPEED = 8000, 6, 10, 0.6, 343
RIGHT = {"mandarin_adult": {"mandarin"}, "north_american": {"english_usa", "english_canada"}}


def babble(wave: np.ndarray, others: list[Path], chance: np.random.Generator) -> np.ndarray:
    voices = (read_recording(others[at], RATE).speech() for at in chance.choice(len(others), TALKERS, False))
    noise = np.sum([np.resize(voice / voice.std(), len(wave)) for voice in voices], axis=0)
    return wave + noise * wave.std() / noise.std() / 10 ** (DECIBELS / 20)


def room(wave: np.ndarray, chance: np.random.Generator) -> np.ndarray:
    """A box whose walls absorb what Eyring's formula asks for, with the microphone 1.5 m from the speaker."""
    size = chance.uniform([4, 4, 2.5], [8, 6, 3.2])
    speaker = size * [0.3, 0.4, 0.5]
    microphone = speaker + np.array([1.2, 0.9, 0])
    reflection = np.exp(-0.161 / (2 * (1 / size).sum()) / REVERBERATION / 2)
    turns = np.array(list(itertools.product(range(-35, 36), repeat=3)))
    distances = np.linalg.norm(
        turns * size + np.where(turns % 2, size - speaker, speaker) - microphone, axis=1
    )
    # Random signs keep the images from piling up into a boom at low frequencies.
    gains = reflection ** np.abs(turns).sum(axis=1) / distances * chance.choice([-1, 1], len(turns))
    response = np.bincount(np.rint(distances / SOUND_SPEED * RATE).astype(int), gains)
    return fftconvolve(wave, response[: int(REVERBERATION * RATE)])[: len(wave)]


def degraded(run: Path, data: Path, speakers: int, threads: int) -> None:
    work, chance, right = run / "work", np.random.default_rng(0), dict[str, list[bool]]()
    table, others = (
        Table.load(work / "data/corpus/utterances.json"),
        sorted((data / "libri5/audio").iterdir()),
    )
    stored = StoredSpeech(table, sorted(work.glob("data/corpus/*/wav.ark")), RATE)
    for fold in (folds := sorted(set(map(str, table["fold"])))):
        rows = table.where(scored_rows(table, fold))
        rows = rows.where(spread_rows(rows["accent"], rows["speaker_key"], speakers // len(folds)))
        fusions = Fusions.load(work / f"fusion/{fold}/model")
        folders = {name: work / name / fold / "model" for name in fusions.fusions[FUSED].members}
        identifier = Identifier(folders, fusions, PieceLength.of(None), detector(), threads)
        waves = [one.samples / 32768 for one in stored(rows["key"].tolist())]
        found = {"clean": scores_of(load_scores(work / f"fusion/{fold}/scores.npz")[:1], rows["key"])}
        for name, change in {
            "babble": lambda it: babble(it, others, chance),
            "room": lambda it: room(it, chance),
        }.items():
            found[name] = identifier.identify(
                [Speech(finish(change(it).astype(np.float32), RATE), RATE) for it in waves]
            ).scores[FUSED]
        for name, scores in found.items():
            right.setdefault(name, []).extend(
                np.array([*fusions.accents, ""])[answers(scores)] == rows["accent"]
            )
    for name, own in right.items():
        lost = 100 * np.subtract(right["clean"], own, dtype=float)
        print(f"{name}: {np.mean(own):.1%} of {len(own)}, {lost.mean():.1f} points lost", end=" ")
        print(f"(standard error {lost.std() / len(own) ** 0.5:.1f})", flush=True)


def other_corpora(model: Model, manifest: Path) -> None:
    for label, accents in RIGHT.items():
        found = model.predict(
            *(manifest.parent / row["path"] for row in read_tsv(manifest) if row["accent"] == label)
        )
        top = np.mean(
            [max(it.probabilities, key=it.probabilities.__getitem__, default="") in accents for it in found]
        )
        claimed = np.mean([it.probability for it in found if it.probability])
        right = np.mean([it.accent in accents for it in found])
        print(f"{label}: {right:.1%} of {len(found)} right, or {top:.1%} if all were answered;", end=" ")
        print(
            f"claims {claimed:.0%}; refused: {dict(Counter(it.note[:20] for it in found if not it.accent))}",
            flush=True,
        )


def main(run: Path, data: Path, speakers: int, refuse: list[Path], threads: int) -> None:
    if speakers:
        degraded(run, data, speakers, threads)
    if (run / "results/model").exists():
        other_corpora(model := Model(run / "results/model", threads), data / "varied/test.tsv")
        for folder in refuse:
            found = model.predict(folder)
            print(f"{folder.name}: {sum(bool(it.accent) for it in found)} of {len(found)} get an accent")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("run", type=Path, help="the folder of a finished run on saa12")
    parser.add_argument("data", type=Path, help="the folder with libri5 and varied")
    parser.add_argument("--speakers", type=int, default=360, help="that are heard in babble and in the room")
    parser.add_argument(
        "--refuse", type=Path, nargs="+", default=[], help="folders of music or other languages"
    )
    parser.add_argument("--threads", type=int, default=1)
    main(**vars(parser.parse_args()))

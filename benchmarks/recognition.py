"""Time the table of conditions against plain gmm-decode-faster passes, in CPU time.

python -m benchmarks.recognition CONFIG FOLDER [--speakers 20]

FOLDER is a finished `accent run CONFIG recognise`, with `corpus_text: all` and no cuts.
"""

import argparse
import functools
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np
from threadpoolctl import threadpool_limits

from accent.acoustic.baseline import Baseline
from accent.config import validate
from accent.config.file import read_config
from accent.corpus.selection import reference_accent
from accent.corpus.stored import StoredSpeech
from accent.corpus.table import Table
from accent.corpus.text import transcripts_of
from accent.files import read_json
from accent.identification.scores import load_scores
from accent.kaldi.archives import read_integers, stream, write_matrices
from accent.kaldi.process import run
from accent.kaldi.workspace import workspace
from accent.recognition.conditions import Protocol
from accent.recognition.gmm import RECOGNISER
from accent.recognition.gmm.decoding import Search
from accent.recognition.gmm.engine import GmmEngine
from accent.recognition.trials import Trial, Trials, identify_speakers, subjects_of
from accent.scoring.wer import count, line_up
from benchmarks.timing import cpu_seconds

FOLD = "0"
RECIPE_BEAM, RECIPE_ACTIVE = 13, 7000  # those of Kaldi's steps/decode.sh
Heard = dict[str, list[str]]


def plain(
    trials: Sequence[Trial], graph: Path, features: dict[str, np.ndarray], search: Search
) -> tuple[float, Heard]:
    """One gmm-decode-faster for each model of a condition. Adapting and writing the models is not timed."""
    words, seconds = ["", *read_json(graph / "words.json")], 0.0
    heard: Heard = {}
    for recipe in sorted({trial.recipe for trial in trials}):
        keys = [key for trial in trials if trial.recipe == recipe for key in trial.subject.keys]
        with workspace(graph / "HCLG.fst") as folder:
            recipe.build().save(folder / "model")
            files = [folder / "model", folder / "HCLG.fst", "ark:-", f"ark:{folder / 'words'}"]
            feed = functools.partial(write_matrices, entries=[(key, features[key]) for key in keys])
            start = cpu_seconds()
            run(["gmm-decode-faster", *search.options(), *files], feed=feed)
            seconds += cpu_seconds() - start
            heard |= {
                key: [words[n] for n in labels] for key, labels in stream([folder / "words"], read_integers)
            }
    return seconds, heard


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("config", type=Path)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--speakers", type=int, default=60, help="of the first fold; 60 take 6 minutes")
    options = parser.parse_args()
    settings, work = validate(read_config(options.config), options.config), options.folder / "work"
    asr = settings.asr
    assert asr
    table = Table.load(work / "data/corpus/utterances.json")
    subjects, references = subjects_of(table, FOLD)[: options.speakers], transcripts_of(table)
    keys = [key for subject in subjects for key in subject.keys]
    features = dict(
        Baseline(work / "asr/baseline").front_end.stored(work.glob("data/corpus/*/mfcc.ark"), set(keys))
    )
    graph, search = work / "asr/all/graph", Search(**asr.decoding.search(prompts_known=True))
    reference = reference_accent(asr.reference_accent, sorted(set(table["accent"].tolist())))
    identified = {
        path.parts[-3]: identify_speakers(load_scores(path)[0], table)
        for path in work.glob(f"*/{FOLD}/scores.npz")
    }
    protocol = Protocol(reference, list(identified), [], False, settings.seed).of(RECOGNISER)
    conditions = [
        one for one in protocol.conditions(True) if one.choose and one.name not in ("AS", "nearest")
    ]
    print(f"{len(subjects)} speakers, {sum(map(len, features.values())) / 100:.0f} s of speech", flush=True)

    def wer(heard: Heard) -> float:
        counts = np.sum([count(line_up(references[key], heard.get(key))) for key in keys], axis=0)
        return float(100 * counts[1:].sum() / counts[:3].sum())

    rate, start = Baseline(work / "asr/baseline").front_end.rate, cpu_seconds()
    speech = StoredSpeech(table, sorted(work.glob("data/corpus/*/wav.ark")), rate)
    counts, least = list(work.glob("asr/corpus/*/counts.npz")), asr.adaptation.min_frames
    engine = GmmEngine(table, speech, work / "asr/baseline", graph, counts, search, least)
    runner = Trials(engine, table, FOLD, protocol)
    outcomes = runner.run(conditions, subjects, identified)
    ours, theirs, differences = cpu_seconds() - start, {}, []
    trials = runner.plan(conditions, subjects, identified)

    for name in dict.fromkeys(trial.outcome.condition for trial in trials):
        theirs[name], heard = plain(
            [trial for trial in trials if trial.outcome.condition == name], graph, features, search
        )
        own = {
            key: (text or "").split()
            for one in outcomes
            if one.condition == name
            for key, text in one.texts.items()
        }
        differences.append(wer(own) - wer(heard))
        print(f"{name}: WER {wer(own):.2f}, plain {wer(heard):.2f} in {theirs[name]:.1f} s", flush=True)
    total = sum(theirs.values())
    print(
        f"conditions: {ours:.1f} s, plain at the same beams {total:.1f} s: {total / ours:.1f} times as fast"
    )
    print(f"mean WER less the plain passes': {np.mean(differences):+.2f}")
    unadapted = [trial for trial in trials if trial.outcome.condition == "B0"]
    seconds, heard = plain(
        unadapted, graph, features, replace(search, beam=RECIPE_BEAM, max_active=RECIPE_ACTIVE)
    )
    print(f"B0, plain with the recipe's beams: WER {wer(heard):.2f} in {seconds:.1f} s", flush=True)


if __name__ == "__main__":
    with threadpool_limits(1):
        main()

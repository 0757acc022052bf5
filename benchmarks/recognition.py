"""Time the table of conditions against plain gmm-decode-faster passes, in CPU time.

python -m benchmarks.recognition CONFIG FOLDER [--speakers 20]

FOLDER is a finished `accent run CONFIG recognise`.
"""

import argparse
import functools
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np
from threadpoolctl import threadpool_limits

from accent.acoustic.baseline import Baseline
from accent.acoustic.counts import load_counts
from accent.config import validate
from accent.config.file import read_config
from accent.corpus.table import Table
from accent.corpus.text import transcripts_of
from accent.files import read_json
from accent.kaldi.archives import read_integers, read_matrices, stream, write_matrices
from accent.kaldi.process import run
from accent.kaldi.workspace import workspace
from accent.recognition.conditions import Conditions, Trial, outcomes_of, subjects_of
from accent.recognition.gmm.decoding import Decoder, Search
from accent.recognition.outcomes import load_outcomes
from accent.recognition.planning import reference_accent
from accent.recognition.session import Session
from accent.scoring.wer import count, line_up
from benchmarks.timing import cpu_seconds

RECIPE_SEARCH = {"beam": 13, "max_active": 7000}  # those of Kaldi's steps/decode.sh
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
            recipe.build()[0].save(folder / "model")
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
    table, baseline = Table.load(work / "data/corpus/utterances.json"), Baseline(work / "asr/baseline")
    references = transcripts_of(table)
    subjects = subjects_of(table.where(table["fold"] == 0))[: options.speakers]
    keys = [key for subject in subjects for key in subject.keys]
    features = dict(stream(work.glob("data/corpus/*/mfcc.ark"), read_matrices, set(keys)))
    graph = work / "asr" / ("all" if asr.lm.corpus_text == "all" else "0") / "graph"
    search = Search(**asr.decoding.model_dump(exclude={"word_penalty"}))
    reference = reference_accent(asr.reference_accent, sorted(set(table["accent"].tolist())))
    identified = load_outcomes(work.glob("asr/corpus/*/identified.json"))
    print(f"{len(subjects)} speakers, {sum(map(len, features.values())) / 100:.0f} s of speech", flush=True)

    def wer(heard: Heard) -> float:
        counts = np.sum([count(line_up(references[key], heard.get(key))) for key in keys], axis=0)
        return float(100 * counts[1:].sum() / counts[:3].sum())

    start = cpu_seconds()
    counts = load_counts(work.glob("asr/corpus/*/counts.npz"))
    conditions = Conditions(baseline, table, counts, asr.adaptation.min_frames, leave_one_out=False)
    session = Session(Decoder(graph, baseline, search), features)
    trials = conditions.without_identification(session, subjects, reference, [], settings.seed)
    chosen: dict[str, dict[str, str]] = {}
    for outcome in identified:
        speaker = str(table.find(list(outcome.hypotheses))["speaker_key"][0])
        chosen.setdefault(outcome.condition, {})[speaker] = outcome.accent
    chosen.pop("AS", None)
    trials += conditions.with_identification(session, subjects, chosen)
    outcomes = outcomes_of(baseline, session, trials)
    ours, theirs, differences = cpu_seconds() - start, {}, []

    for name in dict.fromkeys(trial.condition for trial in trials):
        theirs[name], heard = plain(
            [trial for trial in trials if trial.condition == name], graph, features, search
        )
        own = {
            key: words or []
            for one in outcomes
            if one.condition == name
            for key, words in one.hypotheses.items()
        }
        differences.append(wer(own) - wer(heard))
        print(f"{name}: WER {wer(own):.2f}, plain {wer(heard):.2f} in {theirs[name]:.1f} s", flush=True)
    total = sum(theirs.values())
    print(
        f"conditions: {ours:.1f} s, plain at the same beams {total:.1f} s: {total / ours:.1f} times as fast"
    )
    print(f"mean WER less the plain passes': {np.mean(differences):+.2f}")
    unadapted = [trial for trial in trials if trial.condition == "B0"]
    seconds, heard = plain(unadapted, graph, features, replace(search, **RECIPE_SEARCH))
    print(f"B0, plain with the recipe's beams: WER {wer(heard):.2f} in {seconds:.1f} s", flush=True)


if __name__ == "__main__":
    with threadpool_limits(1):
        main()

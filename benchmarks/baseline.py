"""Time baseline training against Kaldi's train_mono.sh and train_deltas.sh at the same size, on two cores.

python -m benchmarks.baseline MANIFEST --kaldi-source CHECKOUT [--rows 400] [--plain]

Word error is on speakers whom neither has heard. Both get the same features: with `--plain`, the paper's.
"""

import argparse
import contextlib
import shlex
import tempfile
import time
from pathlib import Path

import numpy as np
import pandas as pd
from threadpoolctl import threadpool_limits

from accent.acoustic.baseline import TEXTS, Baseline
from accent.acoustic.features import FrontEnd
from accent.acoustic.own_model import take
from accent.acoustic.size import model_size
from accent.acoustic.training import MONOPHONE_FRAMES, make_baseline
from accent.config.asr import DecodingSettings, LmSettings
from accent.corpus.audio import read_recording
from accent.corpus.table import Table
from accent.corpus.text import transcripts_of
from accent.files import write_json
from accent.kaldi.archives import write_halves, write_matrices
from accent.kaldi.install import binary
from accent.recognition.gmm.decoding import Decoder, Search
from accent.recognition.gmm.language import compile_graph, language_model
from accent.recognition.gmm.states import StateScorer
from accent.scoring.wer import count, line_up
from benchmarks.timing import Cost, cpu_seconds, timed

RATE, VOICE, HELD_OUT_SPEAKERS = 8000, "en-us", 7
# The recipe gets the same features, pronunciations and subset for its monophones, and no diagnostics.
PREPARATION = """
utils/prepare_lang.sh --position-dependent-phones false dict '<unk>' local lang
copy-feats ark:statics.ark ark,scp:$PWD/data/feats.ark,data/feats.scp
steps/compute_cmvn_stats.sh data
utils/subset_data_dir.sh --shortest data $shortest short
"""
TRAINING = """
steps/train_mono.sh --nj 2 short lang exp/mono
steps/align_si.sh --nj 2 data lang exp/mono exp/ali
steps/train_deltas.sh $states $gaussians data lang exp/ali exp/tri
"""


def write(path: str, lines: list[str]) -> None:
    Path(path).parent.mkdir(parents=True, exist_ok=True)
    Path(path).write_text("".join(f"{line}\n" for line in lines))


def recipe(table: Table, features: dict[str, np.ndarray], ours: Baseline, source: Path) -> Cost:
    Path("steps/diagnostic").mkdir(parents=True)
    for script in (source / "egs/wsj/s5/steps").iterdir():
        if script.name != "diagnostic":
            Path("steps", script.name).symlink_to(script)
    write("steps/diagnostic/analyze_alignments.sh", ["#!/bin/sh"])
    Path("steps/diagnostic/analyze_alignments.sh").chmod(0o755)
    Path("utils").symlink_to(source / "egs/wsj/s5/utils")
    write("path.sh", [])
    write("conf/mfcc.conf", [*ours.front_end.mfcc, f"--sample-frequency={RATE}"])
    keys, names = table["key"].tolist(), ours.phones.names
    write("data/text", [f"{key} {' '.join(words)}" for key, words in transcripts_of(table).items()])
    for name in ("utt2spk", "spk2utt"):
        write(f"data/{name}", [f"{key} {key}" for key in keys])
    spelled = ours.pronounce(ours.dictionary).items()
    entries = [
        f"{word} {' '.join(names[phone] for phone in phones)}" for word, own in spelled for phones in own
    ]
    write("dict/lexicon.txt", ["<unk> sil", *entries])
    write("dict/nonsilence_phones.txt", names[len(ours.phones.silences) + 1 :])
    for name in ("silence_phones", "optional_silence"):
        write(f"dict/{name}.txt", ["sil"])
    with Path("statics.ark").open("wb") as file:
        write_matrices(file, ((key, features[key][:, :13]) for key in keys))

    frames = np.cumsum(sorted(len(features[key]) for key in keys))
    states, gaussians = model_size(int(frames[-1]), None, None)
    shortest = min(len(keys), np.searchsorted(frames, MONOPHONE_FRAMES) + 1)
    programs = shlex.quote(str(Path(binary("gmm-est")).parent))
    variables = f"export PATH={programs}:$PWD/utils:$PATH LC_ALL=C OPENBLAS_NUM_THREADS=1 "
    variables += f"shortest={shortest} states={states} gaussians={gaussians}"
    timed("bash", "-ec", variables + PREPARATION)
    return timed("bash", "-ec", variables + TRAINING)


def word_error(folder: Path, training: Table, held_out: Table, features: dict[str, np.ndarray]) -> np.ndarray:
    """Each row's errors as a share of all words. The held-out text is in the bigram, so they are known."""
    baseline, graph = Baseline(folder), Path(f"{folder}-graph")
    write_json(folder / TEXTS, training["text"].tolist())
    compile_graph(graph, baseline, language_model(baseline, LmSettings(), held_out["text"].tolist(), []), 0)
    decoder = Decoder(graph, baseline, Search(**DecodingSettings().search(prompts_known=False)))
    scorer, references = StateScorer(baseline.model), transcripts_of(held_out)
    heard = zip(
        references.values(),
        decoder.decode(([scorer], decoder.thin(features[key])) for key in references),
        strict=True,
    )
    counts = np.array(
        [count(line_up(said, result.text.split() if result else None)) for said, result in heard]
    )
    sizes, words = baseline.model.sizes, counts[:, :3].sum()
    errors = counts[:, 1:].sum(axis=1) / words
    print(
        f"{len(sizes)} states, {sizes.sum()} Gaussians, WER {errors.sum():.1%} of {words} words", flush=True
    )
    return errors


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("manifest", type=Path, help="with the columns path, speaker and text")
    parser.add_argument("--kaldi-source", type=Path, required=True, help="a checkout of kaldi-asr/kaldi")
    parser.add_argument(
        "--rows", type=int, default=400, help="utterances to train on; 400 take under 3 minutes"
    )
    parser.add_argument("--plain", action="store_true", help="leave the variance of the MFCCs as it is")
    options = parser.parse_args()
    manifest, source = options.manifest.resolve(), options.kaldi_source.resolve()
    rows = pd.read_csv(manifest, sep="\t", dtype=str).sample(frac=1, random_state=0)
    held = rows["speaker"].isin(rows["speaker"].unique()[:HELD_OUT_SPEAKERS])
    rows = pd.concat([tested := rows[held], rows[~held].head(options.rows)])
    table = Table({"key": [f"u{number:06}" for number in range(len(rows))], "text": rows["text"]})
    held_out, training = table.where(slice(len(tested))), table.where(slice(len(tested), None))
    front_end = FrontEnd(RATE, divide_by_deviation=not options.plain, halved=True)
    with tempfile.TemporaryDirectory() as temporary, contextlib.chdir(temporary), threadpool_limits(1):
        waves = (read_recording(manifest.parent / path, RATE).speech() for path in rows["path"])
        with Path("mfcc.ark").open("wb") as file:
            write_halves(file, front_end.statics(zip(table["key"], waves, strict=True), RATE))
        features = dict(front_end.stored([Path("mfcc.ark")]))
        print(f"{sum(len(features[key]) for key in training['key']) / 360_000:.2f} h of speech", flush=True)

        Path("scratch").mkdir()
        wall, cpu = time.perf_counter(), cpu_seconds()
        said, archives = transcripts_of(training), [Path("mfcc.ark")]
        make_baseline(
            Path("ours"), Path("scratch"), archives, said, {}, VOICE, "en", front_end, (None, None), 2
        )
        wall, cpu = time.perf_counter() - wall, cpu_seconds() - cpu
        print(f"accent: {wall:.1f} s ({cpu:.1f} s of CPU)")
        errors = word_error(Path("ours"), training, held_out, features)

        peer = recipe(training, features, Baseline(Path("ours")), source)
        take(Path("exp/tri").resolve(), Path("theirs"), {}, VOICE, RATE)
        print(f"Kaldi's scripts: {peer}")
        errors = 100 * (errors - word_error(Path("theirs"), training, held_out, features))
        spread = 1.96 * errors.std(ddof=1) * len(errors) ** 0.5
        print(f"accent's WER less theirs: {errors.sum():+.1f} points, 95% within {spread:.1f} by utterance")
        print(f"{peer.wall / wall:.1f} times the scripts' speed ({peer.cpu / cpu:.1f} by CPU time)")


if __name__ == "__main__":
    main()

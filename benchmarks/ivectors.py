"""Time both engines against Kaldi's lre07 recipe, from 8 kHz audio to the i-vectors of every fold.

python -m benchmarks.ivectors MANIFEST --kaldi-source CHECKOUT
"""

import argparse
import shlex
import tempfile
from pathlib import Path

import pandas as pd
import soundfile

from accent.kaldi.install import binary
from benchmarks.timing import Cost, cpu_by_rule, ivector_config, timed, workflow

SIZE, DIMS = 256, [100, 200, 400]

# The recipe's own scripts, spared the full-covariance UBM and half of its ten extractor passes. The two
# functions stand in for the fgmm programs, which a diagonal UBM does not need.
RECIPE = """
fgmm-global-to-gmm() { gmm-global-copy $ubm/final.dubm "${!#}"; }
fgmm-global-gselect-to-post() { gmm-global-gselect-to-post "$1" $ubm/final.dubm "$3" "$4" "$5"; }
mkdir shims
for name in fgmm-global-to-gmm fgmm-global-gselect-to-post; do
    printf '#!/bin/bash\\n%s\\n%s "$@"\\n' "$(declare -f $name)" $name > shims/$name
done
chmod +x shims/*
export PATH=$PWD/shims:$PWD/utils:$PATH LC_ALL=C OPENBLAS_NUM_THREADS=1 ubm
steps/make_mfcc.sh --nj 2 data
lid/compute_vad_decision.sh --nj 2 data vad $PWD/vad
for list in train-*; do
    ubm=ubm-$list
    utils/subset_data_dir.sh --utt-list $list data data-$list
    lid/train_diag_ubm.sh --nj 2 --num-threads 2 data-$list $size $ubm
    gmm-global-to-fgmm $ubm/final.dubm $ubm/final.ubm
    for dim in $dims; do
        lid/train_ivector_extractor.sh --nj 1 --num-processes 1 --num-threads 2 --num-iters 5 \\
            --ivector-dim $dim $ubm/final.ubm data-$list $ubm/$dim
        lid/extract_ivectors.sh --nj 2 $ubm/$dim data $PWD/$ubm/$dim/out
    done
done
"""


def as_wav(manifest: Path, folder: Path) -> pd.DataFrame:
    """The corpus as 16-bit WAV, which is what the recipe starts from."""
    rows = pd.read_csv(manifest, sep="\t", dtype=str)
    rows["key"] = [f"r{number:06}" for number in rows.index]
    for key, path in zip(rows["key"], rows["path"], strict=True):
        samples, rate = soundfile.read(manifest.parent / path)
        soundfile.write(folder / f"{key}.wav", samples.clip(-1, 1), rate)
    rows["path"] = rows["key"] + ".wav"
    rows.drop(columns="key").to_csv(folder / "manifest.tsv", sep="\t", index=False)
    return rows


def recipe(rows: pd.DataFrame, source: Path, folder: Path) -> Cost:
    for scripts in ("wsj/s5/steps", "wsj/s5/utils", "lre07/v1/lid", "lre07/v1/conf"):
        (folder / Path(scripts).name).symlink_to(source.resolve() / "egs" / scripts)
    (folder / "path.sh").touch()
    (folder / "data").mkdir()
    for name, column in {"wav.scp": "path", "utt2spk": "key", "spk2utt": "key", "utt2lang": "key"}.items():
        rows[["key", column]].to_csv(folder / "data" / name, sep=" ", header=False, index=False)
    for number, fold in enumerate(rows["fold"].unique()):
        rows.loc[rows["fold"] != fold, "key"].to_csv(folder / f"train-{number}", header=False, index=False)
    programs = shlex.quote(str(Path(binary("ivector-extract")).parent))
    variables = f"PATH={programs}:$PATH size={SIZE} dims='{' '.join(map(str, DIMS))}'"
    return timed("bash", "-ec", variables + RECIPE, folder=folder)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("manifest", type=Path, help="with the columns path, speaker, accent and fold")
    parser.add_argument("--kaldi-source", type=Path, help="a checkout of kaldi-asr/kaldi, for its scripts")
    parser.add_argument("--engines", nargs="+", default=["kaldi", "batched"])
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as temporary:
        folder = Path(temporary)
        rows = as_wav(options.manifest, folder)
        peer = recipe(rows, options.kaldi_source, folder) if options.kaldi_source else None
        print(f"lre07 recipe, from WAV: {peer or 'not run'}", flush=True)
        for engine in options.engines:
            for audio, manifest in {
                "WAV": folder / "manifest.tsv",
                "the corpus's files": options.manifest,
            }.items():
                run = Path(tempfile.mkdtemp(dir=folder))
                cost = workflow(
                    run, ivector_config(manifest, ubm_sizes=[SIZE], dims=DIMS, engine=engine), "ivectors"
                )
                gain = f", {peer.wall / cost.wall:.1f} times the recipe's speed" if peer else ""
                print(
                    f"{engine}, from {audio}: {cost}{gain}\n    CPU by rule: {cpu_by_rule(run)}", flush=True
                )


if __name__ == "__main__":
    main()

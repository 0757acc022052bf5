"""Time accent identification on a corpus and on one ten times as large, in long and in short utterances.

python -m benchmarks.growth MANIFEST [--shapes long short]
"""

import argparse
import shutil
import tempfile
from pathlib import Path

import numpy as np
import pandas as pd
import soundfile
import soxr

from benchmarks.timing import cpu_by_rule, ivector_config, workflow

CLIP_SECONDS = 2.0


def perturbed(manifest: Path, folder: Path) -> pd.DataFrame:
    """Ten copies of each recording at slightly different speeds, each as a new speaker in the same fold."""
    copies = []
    for number, row in enumerate(pd.read_csv(manifest, sep="\t", dtype=str).to_dict("records")):
        samples, rate = soundfile.read(manifest.parent / row["path"], dtype="float32")
        for copy, speed in enumerate([1.0, *np.linspace(0.93, 1.09, 9)]):
            name, changed = f"{number}-{copy}.wav", soxr.resample(samples, rate * speed, rate, quality="LQ")
            soundfile.write(folder / name, changed.clip(-1, 1), rate)
            new = {"path": name, "speaker": f"{row['speaker']}-{copy}", "seconds": len(changed) / rate}
            copies.append(row | new | {"copy": copy})
    return pd.DataFrame(copies).drop(columns="text", errors="ignore")


def clips(rows: pd.DataFrame, count: int) -> pd.DataFrame:
    """`count` short segments, spread evenly over the recordings."""
    each = -(-count // len(rows))
    cut = pd.concat(
        [
            rows.assign(start=(place * (rows["seconds"] - CLIP_SECONDS) / each).round(2))
            for place in range(each)
        ]
    )
    return cut.assign(end=cut["start"] + CLIP_SECONDS).head(count)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("manifest", type=Path)
    parser.add_argument("--shapes", nargs="+", choices=["long", "short"], default=["long", "short"])
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as temporary:
        folder = Path(temporary)
        large = perturbed(options.manifest, folder)
        small = large[large["copy"] == 0]
        corpora = {"long": [small, large], "short": [clips(small, 5000), clips(large, 50000)]}
        config = ivector_config(folder / "manifest.tsv", ubm_sizes=[256], dims=[100, 200], engine="batched")
        config["corpus"]["skip_bad_rows"] = True  # a clip may fall in a silence
        for shape in options.shapes:
            costs = []
            for rows in corpora[shape]:
                rows.drop(columns=["copy", "seconds"]).to_csv(folder / "manifest.tsv", sep="\t", index=False)
                costs.append(workflow(folder / "run", config, "identify"))
                print(
                    f"{len(rows)} {shape} utterances: {costs[-1]}\n    {cpu_by_rule(folder / 'run')}",
                    flush=True,
                )
                shutil.rmtree(folder / "run")
            print(f"{shape}: ten times the speech took {costs[1].wall / costs[0].wall:.1f} times as long")


if __name__ == "__main__":
    main()

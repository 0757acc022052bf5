"""Time the first paper's full grid from audio to fused result, its planning, and a run with nothing to do.

python -m benchmarks.grid MANIFEST FOLDER [--engine kaldi]
"""

import argparse
from pathlib import Path

import pandas as pd

from benchmarks.timing import PAPER_GRID, cpu_by_rule, ivector_config, workflow


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("manifest", type=Path)
    parser.add_argument("folder", type=Path, help="a new folder, which keeps the run")
    parser.add_argument("--engine", default="batched")
    options = parser.parse_args()
    config = ivector_config(options.manifest, **PAPER_GRID, engine=options.engine)
    print("planning:", workflow(options.folder, config, "identify", "--dry-run"), flush=True)
    print("run:", workflow(options.folder, config, "identify"))
    print("CPU by rule:", cpu_by_rule(options.folder))
    print("nothing to do:", workflow(options.folder, config, "identify"))
    accuracy = pd.read_csv(options.folder / "results/accuracy.tsv", sep="\t", index_col="system")["accuracy"]
    single = accuracy[
        accuracy.index.str.match(r"ivector/\d+x\d+/") & ~accuracy.index.str.contains("transductive")
    ]
    print(f"ivector: {accuracy['ivector']}%; mean of {len(single)} single systems: {single.mean():.1f}%")


if __name__ == "__main__":
    main()

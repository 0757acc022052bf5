"""Time a whole run on a corpus and on one ten times as large, rule by rule.

python -m benchmarks.growth CONFIG FOLDER [--speakers 120] [--cores N]

The config's `corpus` is a manifest. So many of its speakers train, and a tenth as many others are tested. The
large corpus has ten copies of each, at slightly different speeds, as new speakers on the same side.
"""

import argparse
from pathlib import Path

import numpy as np
import pandas as pd
import soundfile
import soxr

from accent.config.file import read_config
from accent.corpus.audio import read_recording
from benchmarks.timing import disk_mb, seconds_by_rule, workflow

RATE, SPEEDS = 8000, [1.0, *np.linspace(0.93, 1.09, 9)]


def copies(manifest: Path, speakers: int, folder: Path) -> pd.DataFrame:
    rows = pd.read_csv(manifest, sep="\t", dtype=str, keep_default_na=False)
    people = rows.drop_duplicates("speaker").sample(frac=1, random_state=0)
    in_turn = people["speaker"].iloc[np.argsort(people.groupby("accent").cumcount(), kind="stable")].tolist()
    tested, made = in_turn[: speakers // 10], []
    for number, row in enumerate(
        rows[rows["speaker"].isin(in_turn[: speakers + len(tested)])].to_dict("records")
    ):
        start, end = (float(row.get(name) or 0) for name in ("start", "end"))
        samples = read_recording(manifest.parent / row["path"], RATE).speech(start, end)
        kept = {name: row[name] for name in ("accent", "gender", "part", "text") if name in row}
        for copy, speed in enumerate(SPEEDS):
            name, changed = f"{number}-{copy}.wav", soxr.resample(samples, RATE * speed, RATE)
            soundfile.write(folder / name, changed, RATE)
            own = {"path": name, "speaker": f"{row['speaker']}-{copy}", "hours": len(changed) / RATE / 3600}
            made.append(kept | own | {"copy": copy, "tested": row["speaker"] in tested})
    return pd.DataFrame(made)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("config", type=Path, help="with absolute paths")
    parser.add_argument("folder", type=Path)
    parser.add_argument("--speakers", type=int, default=120)
    parser.add_argument("--cores", type=int, default=2)
    given = parser.parse_args()
    config, audio, spent = read_config(given.config), given.folder.resolve() / "audio", {}
    audio.mkdir(parents=True)
    large = copies(Path(config["corpus"]["path"]), given.speakers, audio)
    for size, rows in (("small", large[large["copy"] == 0]), ("large", large)):
        for name, own in (("corpus", rows[~rows["tested"]]), ("test_corpus", rows[rows["tested"]])):
            own.drop(columns=["copy", "tested", "hours"]).to_csv(
                path := audio / f"{size}-{name}.csv", index=False
            )
            config[name] = {"path": str(path), "skip_bad_rows": True}
        cost = workflow(run := given.folder / size, config, cores=given.cores)
        print(
            f"{len(rows)} rows, {rows['hours'].sum():.1f} h: {cost}; {disk_mb(run / 'work'):.0f} MB in work/"
        )
        print("With nothing to do:", workflow(run, config, cores=given.cores), flush=True)
        spent[size] = seconds_by_rule(run)
    table = pd.DataFrame(spent).sort_values("large", ascending=False)
    print(table.assign(ratio=table["large"] / table["small"]).round(1).to_string())


if __name__ == "__main__":
    main()

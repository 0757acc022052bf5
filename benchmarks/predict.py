"""Time `accent --help`, and a saved model from a cold start on a 30 s file, a folder and a long file.

python -m benchmarks.predict MODEL FOLDER [--hours 1]
"""

import argparse
import itertools
import tempfile
from pathlib import Path

import numpy as np
import soundfile

from accent.model.recordings import find
from benchmarks.timing import accent


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("model", type=Path)
    parser.add_argument("folder", type=Path, help="mono recordings at one rate")
    parser.add_argument("--hours", type=float, default=1, help="of the long file")
    options = parser.parse_args()
    files = find([options.folder])
    print("--help:", accent("--help"))
    with tempfile.NamedTemporaryFile(suffix=".wav") as single:
        rate = soundfile.info(files[0]).samplerate
        soundfile.write(
            single.name, np.concatenate([soundfile.read(it)[0] for it in files[:9]])[: 30 * rate], rate
        )
        for command in ("predict", "transcribe"):
            print(f"{command}, one 30 s file:", accent(command, options.model, single.name, "--cores", 2))
    for command, batch in (("predict", files), ("transcribe", files[:20])):
        seconds = sum(soundfile.info(file).duration for file in batch)
        cost = accent(command, options.model, *batch, "--cores", 2)
        print(f"{command}, {len(batch)} files: {cost}, {seconds / cost.wall:.0f} times real time")
    with tempfile.NamedTemporaryFile(suffix=".wav") as long:
        with soundfile.SoundFile(long.name, "w", rate, 1) as joined:
            for file in itertools.takewhile(
                lambda _: joined.frames < options.hours * 3600 * rate, itertools.cycle(files)
            ):
                joined.write(soundfile.read(file)[0])
        for command in ("predict", "transcribe"):
            cost = accent(command, options.model, long.name, "--cores", 2)
            print(f"{command}, one file of {options.hours} hours: {cost}", flush=True)


if __name__ == "__main__":
    main()

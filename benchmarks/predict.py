"""Time `accent --help`, and a saved model from a cold start on one 30 s file and on a folder.

python -m benchmarks.predict MODEL FOLDER
"""

import argparse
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


if __name__ == "__main__":
    main()

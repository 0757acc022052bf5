"""The recogniser's features."""

from pathlib import Path

from accent.asr.features import FrontEnd
from accent.files import read_json
from accent.kaldi.archives import read_waves, stream, write_matrices


def compute(waves: Path, rate: int, features: Path, baseline: Path | None = None) -> None:
    """With the front end of the user's own `baseline`, or else the default one."""
    front_end = FrontEnd(**read_json(baseline / "baseline.json")["front_end"]) if baseline else FrontEnd(rate)
    with features.open("wb") as file:
        write_matrices(file, front_end.features(stream([waves], read_waves), rate))

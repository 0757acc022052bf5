"""Features for i-vectors."""

from pathlib import Path

from accent.files import write_json
from accent.ivector.features import features
from accent.kaldi.archives import read_waves, stream, write_matrices


def compute(waves: Path, rate: int, feats: Path, lengths: Path) -> None:
    computed = dict(features(dict(stream([waves], read_waves)), rate))
    with feats.open("wb") as file:
        write_matrices(file, computed.items())
    write_json(lengths, {key: len(frames) for key, frames in computed.items()})

"""What supervised adaptation needs of the accented speech."""

import itertools
from pathlib import Path

from accent.asr.alignment import align, alignment_lexicon
from accent.asr.baseline import Baseline
from accent.asr.counts import accumulate, save_counts
from accent.asr.text import transcripts_of
from accent.corpus.table import Table
from accent.kaldi.archives import read_matrices, stream, write_integers


def align_shard(
    table: Table, shard: str, features: Path, baseline: Path, alignments: Path, counts: Path
) -> None:
    recogniser = Baseline(baseline)
    rows = table.where(table["shard"] == shard)
    transcripts = transcripts_of(rows)
    aligned = align(
        recogniser, stream([features]), transcripts, alignment_lexicon(recogniser, transcripts.values())
    )
    with alignments.open("wb") as file:
        write_integers(file, aligned.items())

    rows = rows.where(rows["adapt"])
    speaker = dict(zip(rows["key"].tolist(), rows["speaker_key"].tolist(), strict=True))
    usable = stream([features], read_matrices, speaker.keys() & aligned.keys())
    by_speaker = {
        name: accumulate(recogniser.model, ((frames, aligned[key]) for key, frames in utterances))
        for name, utterances in itertools.groupby(usable, lambda entry: speaker[entry[0]])
    }
    save_counts(counts, by_speaker)

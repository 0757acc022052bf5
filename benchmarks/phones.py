"""One phone recogniser against a plain gmm-decode-faster pass with the whole triphone baseline.

python -m benchmarks.phones DIR    (a finished run with `phonotactic`, on a transcribed corpus with no cuts)
"""

import argparse
import os
import tempfile
from collections.abc import Callable
from pathlib import Path

import numpy as np
from threadpoolctl import threadpool_limits

from accent.acoustic import CONTEXT_FREE
from accent.acoustic.baseline import Baseline
from accent.acoustic.context_free import ContextFreeModel
from accent.acoustic.lm import estimate_bigram
from accent.corpus.table import Table
from accent.files import read_json
from accent.identification.phonotactic.ngrams import vectorise
from accent.identification.phonotactic.recognisers import BREAK, compile_graph, recognise
from accent.identification.phonotactic.svm import train
from accent.identification.rows import Rows
from accent.kaldi.archives import read_integers, stream, write_matrices
from accent.kaldi.process import run
from accent.recognition.gmm.graph import build_graph
from accent.scoring.wer import count, line_up

PLAIN = ["--acoustic-scale=0.2", "--beam=10"]  # Kaldi's own beam of 16 would flatter the comparison


def main(directory: Path) -> None:
    work = directory / "work"
    baseline, compact = (Baseline(work / "asr/baseline"), ContextFreeModel.load(directory / CONTEXT_FREE))
    table, names = Table.load(work / "data/corpus/utterances.json"), baseline.phones.names
    features = dict(baseline.front_end.stored(sorted(work.glob("data/corpus/*/mfcc.ark"))))
    alignments = dict(stream(work.glob("asr/corpus/*/ali.ark"), read_integers))
    number = {name: place for place, name in enumerate(compact.phones.tolist(), 1)}
    numbers = np.array([number.get(name, 1) for name in names])
    said = {key: numbers[baseline.model.transitions.phones(ids)] for key, ids in alignments.items()}
    lm = estimate_bigram(
        compact.phones[numbers[ids] - 1].tolist() for ids in baseline.phone_sequences().values()
    )

    def show(name: str, decode: Callable[[], list[np.ndarray]]) -> None:
        start = sum(os.times()[:4])
        heard = dict(zip(features, decode(), strict=True))
        cpu, errors, phones, right = sum(os.times()[:4]) - start, 0, 0, []
        for key, truth in said.items():
            first = np.split(heard[key], np.flatnonzero(heard[key] == BREAK))[0]
            errors += count(line_up(*(list(map(str, one[one > 1])) for one in (truth, first))))[1:].sum()
            phones += np.sum(truth > 1)
        for fold in np.unique(table["fold"][table["fold"] >= 0]):
            rows = Rows.of(table, str(fold), 5, 0)
            svm, _ = train([vectorise(heard[key], 4) for key in rows.keys], rows, rows.whole)
            tested = table.where(table["fold"] == fold)
            scores = svm.score([vectorise(heard[key], 4) for key in tested["key"]])
            right += list(rows.accents[scores.argmax(axis=1)] == tested["accent"])
        print(f"{name}: {cpu:.1f} s of CPU, phone error {errors / phones:.1%}, accuracy {np.mean(right):.1%}")

    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        (folder / "compact.fst").write_bytes(compile_graph(compact.phones.tolist(), lm))
        build_graph(folder, baseline.folder, {phone: [(names.index(phone),)] for phone in lm.words}, lm, None)
        labels = np.array([BREAK, *(number[word] for word in read_json(folder / "words.json"))])

        def plain() -> list[np.ndarray]:
            files = [baseline.folder / "final.mdl", folder / "HCLG.fst", "ark:-", f"ark:{folder / 'heard'}"]
            run(
                ["gmm-decode-faster", *PLAIN, *files],
                feed=lambda file: write_matrices(file, features.items()),
            )
            return [labels[words] for _, words in stream([folder / "heard"], read_integers)]

        models = [compact.ranks(compact.means)]
        requests = ((frames, models) for frames in features.values())
        show("accent", lambda: [row[0] for row in recognise(folder / "compact.fst", requests)])
        show("gmm-decode-faster", plain)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("directory", type=Path)
    with threadpool_limits(1):  # as in a job
        main(**vars(parser.parse_args()))

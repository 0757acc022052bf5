"""`accent predict` and `accent transcribe`."""

import argparse
import os
import sys
from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING

from accent.cli.status import counted
from accent.kaldi.process import ONE_THREAD

if TYPE_CHECKING:
    from accent.model import Answer


def main(options: argparse.Namespace) -> None:
    os.environ.update(ONE_THREAD)  # before NumPy loads its BLAS
    from accent.model import Model, printing
    from accent.model.recordings import find, read_column

    paths, failures = find(options.audio), []
    texts = read_column(options.transcripts, paths, "text") if options.transcripts else {}
    model = Model(options.model, options.cores)
    if model.contents.synthetic:
        print(
            "This model was trained on synthetic speech, and says nothing of real speakers.", file=sys.stderr
        )
    texts = dict.fromkeys(paths, options.text) if options.text else texts

    def reported(answers: Iterable[Answer]) -> Iterator[Answer]:
        for answer in answers:
            if answer.failed:
                failures.append(answer)
                print(f"{answer.path}: {answer.note}.", file=sys.stderr)
            yield answer

    if options.pool:
        answers = reported([model.pooled(paths, texts)])
    else:
        answers = model.answers(paths, texts, options.transcribe, options.recogniser, bool(options.srt))
        answers = reported(counted(answers, len(paths)))
    if options.srt:
        answers = printing.with_subtitles(answers, printing.subtitle_files(paths, options.srt))
    if options.json:
        printing.print_json(answers, options.transcribe)
    elif sys.stdout.isatty() and not options.transcribe:
        printing.print_table(answers)
    else:
        printing.print_tsv(answers, model.accents, options.transcribe, bool(model.identifier.familiarity))
    if failures:
        sys.exit(1)

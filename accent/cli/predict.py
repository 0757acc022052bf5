"""`accent predict` and `accent transcribe`."""

import argparse
import os
import sys

from accent.kaldi.process import ONE_THREAD


def main(options: argparse.Namespace) -> None:
    os.environ.update(ONE_THREAD)  # before NumPy loads its BLAS
    from accent.model import Model
    from accent.model.printing import print_answers, subtitle_files, with_subtitles
    from accent.model.recordings import find, read_transcripts

    paths = find(options.audio)
    texts = read_transcripts(options.transcripts, paths) if options.transcripts else {}
    model = Model(options.model, options.cores)
    if model.contents.synthetic:
        print(
            "This model was trained on synthetic speech, and says nothing of real speakers.", file=sys.stderr
        )
    texts = dict.fromkeys(paths, options.text) if options.text else texts
    answers = model.answers(paths, texts, options.transcribe, options.recogniser, timed=bool(options.srt))
    if options.srt:
        answers = with_subtitles(answers, subtitle_files(paths, options.srt))
    if print_answers(answers, model.accents, options.transcribe, options.json):
        sys.exit(1)

"""`accent embed`."""

import argparse
import os
import sys
from collections import Counter

from accent.cli.status import counted
from accent.errors import stop
from accent.kaldi.process import ONE_THREAD


def main(options: argparse.Namespace) -> None:
    os.environ.update(ONE_THREAD)  # before NumPy loads its BLAS
    import numpy as np

    from accent.identification.export import write_kaldi
    from accent.model import Model
    from accent.model.recordings import find, read_column

    paths, model = list(dict.fromkeys(find(options.audio))), Model(options.model, options.cores)
    names = list(map(str, paths))
    columns = (read_column(options.ids, paths, it, False) if options.ids else {} for it in ("id", "speaker"))
    ids, speakers = ([own.get(path.resolve()) or str(path) for path in paths] for own in columns)
    stop([f'{options.ids}: the id "{it}" is repeated.' for it, count in Counter(ids).items() if count > 1])
    families = model.embedding_families
    written = [
        options.kaldi / name for name in ("utt2spk", *(f"{it}.ark" for it in families)) if options.kaldi
    ]
    stop(
        [
            f"{path} exists already. Move it away, or name another."
            for path in (options.output, *written)
            if path.exists()
        ]
    )
    options.output.parent.mkdir(parents=True, exist_ok=True)
    answers, rows = zip(*counted(model.embeddings(paths), len(paths)), strict=True)
    missed = [f"{answer.path}: {answer.note}." for answer, row in zip(answers, rows, strict=True) if not row]
    if not (known := next(filter(None, rows), None)):
        stop(missed)
    vectors = {
        name: np.array([row[name] if row else np.full_like(own, np.nan) for row in rows], np.float32)
        for name, own in (known or {}).items()
    }
    with options.output.open("xb") as file:
        np.savez(
            file,
            allow_pickle=False,
            path=np.array(names),
            **{"id": np.array(ids)} if options.ids else {},
            **vectors,
        )
    if options.kaldi:
        write_kaldi(options.kaldi, ids, speakers, vectors)
    for line in missed:
        print(f"{line} Its rows are NaN.", file=sys.stderr)
    if any(answer.failed for answer in answers):
        sys.exit(1)

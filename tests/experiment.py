"""A small experiment with both papers, on synthetic recordings that are real files."""

import json
import random
import re

import soundfile

from accent.corpus.demo.sentences import sentence
from accent.corpus.demo.voices import record
from accent.tsv import read_tsv, write_tsv

ACCENTS = {"received": "en-gb-x-rp", "scottish": "en-gb-scotland", "american": "en-us"}
IDENTIFY = {
    "corpus": {"path": "manifest.tsv"},
    "folds": 2,
    "inner_folds": 2,
    "ivector": {"ubm_sizes": [16], "dims": [10]},
    "backends": {"pairings": ["lda-lda", "sda-lda"]},
}
BOTH_PAPERS = IDENTIFY | {
    "asr": {
        "baseline": {"corpus": {"loader": "demo", "native": True, "speakers": 6, "sentences": 3}},
        "lexicon": {"voice": "en-gb"},
        "reference_accent": "received",
    }
}


def write_corpus(folder):
    folder.mkdir(parents=True, exist_ok=True)
    rows = []
    for accent, voice in ACCENTS.items():
        for number in range(8):
            speaker, gender = f"{accent}{number}", "fm"[number % 2]
            chance = random.Random(speaker)
            text = " ".join(sentence(chance, "accented") for _ in range(3))
            samples = record("", json.dumps([speaker, gender, voice, text]), 8000).samples
            soundfile.write(folder / f"{speaker}.wav", samples, 8000)
            rows.append([f"{speaker}.wav", speaker, accent, gender, number // 4, text])
    write_tsv(folder / "manifest.tsv", ["path", "speaker", "accent", "gender", "fold", "text"], rows)


def edit_manifest(folder, edit):
    rows = edit(read_tsv(folder / "manifest.tsv"))
    write_tsv(folder / "manifest.tsv", list(rows[0]), [row.values() for row in rows])


def jobs(done):
    """The jobs that a run or a dry run lists, as (rule, wildcards)."""
    blocks = re.findall(r"^(?:local)?rule (\w+):\n((?:    .*\n)*)", done.stdout + done.stderr, re.MULTILINE)
    return [(rule, "".join(re.findall(r"wildcards: (.*)", body))) for rule, body in blocks]


def rules(done):
    return {rule for rule, _ in jobs(done)}


def results(folder):
    """Every table of results, and the saved model's checksums."""
    tables = {path.name: path.read_text() for path in (folder / "results").glob("*.tsv")}
    if "tokens.tsv" in tables:  # its first column has the recordings' full paths
        tables["tokens.tsv"] = re.sub("(?m)^[^\t]*", "", tables["tokens.tsv"])
    index = folder / "results/model/model.json"
    return tables | (json.loads(index.read_text())["sha256"] if index.exists() else {})

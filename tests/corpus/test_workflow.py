"""The corpus stage under real Snakemake."""

import json

import numpy as np
import soundfile
from support import accent, read_speech, run_workflow, tune

from accent.config import validate
from accent.corpus.espeak import phonemes, synthesise
from accent.corpus.planning import plan_datasets
from accent.corpus.table import Table
from accent.kaldi.waves import stream_waves
from accent.tsv import read_tsv

ODD = 'it\'s "{a}" $HOME | 語'


def dataset(folder, name):
    data = folder / "work/data" / name
    return Table.load(data / "utterances.json"), dict(stream_waves(sorted(data.glob("*/wav.ark"))))


def test_bad_rows_stop_a_run_or_are_rejected_and_edits_decode_nothing(tmp_path, people, manifest, put):
    put(tmp_path / f"{ODD}.wav", seconds=2)
    put(tmp_path / "empty.wav", "")
    soundfile.write(tmp_path / "silent.wav", np.zeros(16000), 16000)
    rows = [people[0] | {"path": f"{ODD}.wav", "id": f"={ODD}"}, *people]
    soundfile.write(tmp_path / "tune.wav", tune(5, rate=16000), 16000)
    rows += [people[0] | {"path": name} for name in ("missing.wav", "empty.wav", "silent.wav", "tune.wav")]
    rows += [people[0] | {"start": 0.1, "end": 9, "id": "=1+1"}]
    folder, corpus = tmp_path / ODD, {"path": str(manifest(rows))}
    config = {"corpus": corpus, "ivector": {"ubm_sizes": [2], "dims": [2]}}
    for failed in (
        run_workflow(folder, config, "check", check=False),
        accent("check", corpus["path"], check=False),
    ):
        assert failed.returncode and "Traceback" not in failed.stderr
        assert all(f"manifest.tsv line {line}: " in failed.stderr for line in range(15, 20))
        assert "tune.wav: no speech was found" in failed.stderr
        assert "north          6       3       3        7     0.00         5" in failed.stdout + failed.stderr
    assert not (folder / "work/data/corpus/utterances.json").exists()

    decoded = (folder / "work/data/corpus/000/wav.ark").stat().st_mtime_ns
    corpus["skip_bad_rows"] = True
    manifest([row | {"text": "new words"} for row in reversed(rows)])
    run_workflow(folder, config, "check")
    assert (folder / "work/data/corpus/000/wav.ark").stat().st_mtime_ns == decoded
    rejected = [row["id"] for row in read_tsv(folder / "results/rejected.tsv")]
    assert rejected == ["=1+1", "empty.wav", "missing.wav", "silent.wav", "tune.wav"]
    table, waves = dataset(folder, "corpus")
    assert list(waves) == table["key"].tolist() == sorted(waves) and set(table["text"]) == {"new words"}
    (key,) = table["key"][table["id"] == f"={ODD}"]
    assert np.array_equal(waves[key], read_speech(tmp_path / f"{ODD}.wav", 16000).samples)


def test_the_demo_is_repeatable_and_its_cuts_add_up(tmp_path):
    corpus = {"loader": "demo", "speakers": 3, "sentences": 2, "accents": ["received", "scottish"]}
    config = {"corpus": corpus, "chunk_seconds": 3.5, "rate": 8000}
    run_workflow(tmp_path, config, "check")
    (table, waves), (cuts, pieces) = dataset(tmp_path, "corpus"), dataset(tmp_path, "cuts")
    assert list(pieces) == cuts["key"].tolist() and len(cuts) > len(table) == 18
    assert cuts["seconds"].tolist() == [len(piece) / 8000 for piece in pieces.values()]
    for row, name in enumerate(table["id"]):
        own = cuts.where(np.array([it.partition("#")[0] == name for it in cuts["id"]]))
        joined = np.concatenate([pieces[key] for key in own["key"][np.argsort(own["id"])]])
        assert np.array_equal(joined, waves[table["key"][row]])
        assert set(own["fold"]) == {table["fold"][row]}
    run_workflow(tmp_path, config, "--force", "work/data/corpus/000/wav.ark")
    assert all(np.array_equal(again, waves[key]) for key, again in dataset(tmp_path, "corpus")[1].items())


def test_the_demo_s_sets_share_no_speaker_or_sentence(tmp_path):
    native = {
        "corpus": {"loader": "demo", "native": True},
        "test_corpus": {"loader": "demo", "native": "test"},
    }
    datasets, _ = plan_datasets(
        validate({"corpus": {"loader": "demo"}, "asr": {"baseline": native}}, tmp_path)
    )
    assert all(it.synthetic for it in datasets.values())
    del datasets["clips"]
    said = {name: " ".join(it.rows["text"]) for name, it in datasets.items()}
    assert not any(text in said["corpus"] + said["native"] for text in datasets["baseline"].rows["text"])
    speakers = [{json.loads(recipe)[0] for recipe in it.rows["recipe"]} for it in datasets.values()]
    assert len(set().union(*speakers)) == sum(map(len, speakers)) == 96


def test_pronunciations_follow_the_voice():
    assert phonemes("bath, car", "en-gb-x-rp") == [["b", "ˈɑː", "θ"], ["k", "ˈɑː"]]
    assert phonemes("bath", "en-us") == [["b", "ˈæ", "θ"]]


def test_synthetic_speech_does_not_depend_on_what_was_said_before():
    first = synthesise("The nurse found a glass of water", "en-us+f1")
    for other in ("Yes", "We walked home", "Thank you very much"):
        synthesise(other, "en-gb+m3", pitch=30)
        assert np.array_equal(synthesise("The nurse found a glass of water", "en-us+f1"), first)

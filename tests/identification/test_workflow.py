"""From audio to the report, on made-up voices whose accents are favourite words."""

import re
import shutil
import subprocess
import sys

import numpy as np
import pytest
import soundfile
import soxr
from experiment import edit_manifest
from scipy.signal import lfilter
from support import run_workflow, score, spoken

from accent.corpus.table import Speech, Table
from accent.identification.ivector.model import Voters
from accent.identification.scores import load_scores
from accent.kaldi.waves import stream_waves
from accent.model import Model
from accent.report.summary import show
from accent.tsv import cell, read_tsv, write_tsv

RATE, SPEAKERS = 8000, 24
WORDS = """water morning shoes seven really glass river happy yellow nurse father three window judge money
orange lovely voice garden usual""".split()  # noqa: SIM905
ACCENTS = ["<i>north</i> & $x_1$", "=1+1", "_östlich 100%"]
CONFIG = {
    "corpus": {"path": "manifest.tsv"},
    "systems": ["ivector"],
    "inner_folds": 3,
    "ivector": {"ubm_sizes": [8], "dims": [6, 30], "engine": "batched", "passes": 2},
    "backends": {"leave_one_speaker_out": True},
}


def voice(seed, sounds, room, own=None):
    """Three seconds of `sounds` (0 to 2) in a `room` (0 to 2), with pauses. `own` seeds a voice's habits."""
    random = np.random.default_rng(seed)
    said = np.roll(WORDS[:5], sounds)[random.choice(5, 8, p=[0.5, 0.3, 0.1, 0.05, 0.05])]
    if own is not None:
        said = np.resize(np.random.default_rng(own).choice(WORDS, 3, replace=False), 8)
    pieces = [soxr.resample(spoken(str(it)), RATE * random.uniform(1.0, 1.3), RATE) for it in said]
    speech = np.concatenate([np.pad(it, (0, 3000))[:3000] * (place != 3) for place, it in enumerate(pieces)])
    return speech + lfilter([3e-4], [1, 0.7 * (room - 1)], random.normal(size=len(speech)))


def make_corpus(
    folder, audio=lambda speaker, take: voice([speaker, take], speaker % 3, 0), accent=lambda s: s % 3
):
    folder.mkdir(exist_ok=True)
    rows = []
    for speaker, take in np.ndindex(SPEAKERS, 2):
        soundfile.write(folder / f"{speaker}-{take}.wav", audio(speaker, take), RATE)
        label, gender = ACCENTS[accent(speaker)], "fm"[speaker // 6 % 2]
        rows.append([f"{speaker}-{take}.wav", f"s{speaker:02}", label, gender, speaker // 3 % 2])
    lines = [["path", "speaker", "accent", "gender", "fold"], *rows]
    (folder / "manifest.tsv").write_text("".join("\t".join(map(str, line)) + "\n" for line in lines))


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    folder = tmp_path_factory.mktemp("scoring")
    make_corpus(folder)
    run_workflow(folder, CONFIG | {"report": {"audio": False}}, "check", "results/report.html")
    return folder


def rows_of(folder, name, key):
    return {row[key]: row for row in read_tsv(folder / f"results/{name}.tsv")}


def test_every_system_is_tabulated_and_the_planted_accents_are_found(run):
    accuracy = rows_of(run, "accuracy", "system")
    assert list(accuracy)[:2] == ["fused", "ivector"]
    named = [
        "ivector-test-selected",
        "ivector-loso",
        "ivector/vote/lda+sda+nca",
        "ivector/8x30/sda-lda-transductive",
    ]
    assert all(float(accuracy[name]["accuracy"]) > 80 for name in ["fused", "ivector", *named])
    assert float(accuracy["control-silence"]["accuracy"]) < 60
    assert {row["status"] for row in rows_of(run, "checks", "check").values()} == {"ok"}
    predictions = read_tsv(run / "results/predictions.tsv")
    for name, row in accuracy.items():
        right = [each["accent"] == each["predicted"] for each in predictions if each["system"] == name]
        assert (len(right), 100 * np.mean(right)) == pytest.approx((48, float(row["accuracy"])), abs=0.01)
    seconds = [row for row in read_tsv(run / "results/seconds.tsv") if row["system"] == "fused"]
    assert [(row["seconds"], round(float(row["heard"]))) for row in seconds] == [
        ("1", 1),
        ("3", 3),
        ("5", 5),
        ("10", 6),
    ]
    assert float(seconds[-1]["accuracy"]) > 80 and all(row["calibration_error"] for row in seconds)
    assert list(rows_of(run, "unknown", "accent")) == ["all", *sorted(ACCENTS)]


def test_the_moved_model_gives_the_score_tables_test_rows(run, tmp_path):
    shutil.copytree(run / "work/ivector/0/model", tmp_path / "model")
    headline = load_scores(run / "work/ivector/0/scores.npz")[0]
    waves = dict(stream_waves(sorted(run.glob("work/data/corpus/*/wav.ark"))))
    speech = [Speech(waves[key], RATE) for key in headline.keys[headline.is_test]]
    model = Voters(tmp_path / "model")
    assert score(model, speech) == pytest.approx(headline.scores[headline.is_test], abs=2e-3)
    assert score(model, speech[3:4]) == pytest.approx(score(model, speech)[3:4], abs=1e-4)


def test_loading_a_model_imports_neither_scikit_learn_nor_pandas():
    code = "import sys, accent.identification.ivector.model, accent.identification.fusion.model\n"
    code += "print({'sklearn', 'pandas'} & set(sys.modules))"
    assert subprocess.run([sys.executable, "-c", code], capture_output=True, text=True).stdout == "set()\n"


def test_test_labels_and_other_test_speakers_change_no_score(run, tmp_path):
    make_corpus(
        tmp_path,
        audio=lambda speaker, take: voice([speaker, take], speaker % 3 + (speaker == 0), 0),
        accent=lambda speaker: (speaker + (speaker // 3 % 2 == 0)) % 3,
    )
    run_workflow(tmp_path, CONFIG, "check", "work/fusion/0/scores.npz")

    def others(folder, stage):
        table = Table.load(folder / "work/data/corpus/utterances.json")
        for system in load_scores(folder / f"work/{stage}/0/scores.npz"):
            rows = zip(table.find(system.keys)["id"], system.scores.tolist(), strict=True)
            yield {name: scores for name, scores in rows if not name.startswith("0-")}

    for stage in ("ivector", "fusion"):
        assert list(others(tmp_path, stage)) == list(others(run, stage))


def test_changing_a_back_end_reruns_no_extractor(run):
    changed = CONFIG | {"backends": {"pairings": ["lda-svm"], "length_normalisation": False}}
    planned = run_workflow(run, changed, "--dry-run", "results/accuracy.tsv")
    rules = set(re.findall(r"^(?:local)?rule (\w+):", planned.stdout + planned.stderr, re.MULTILINE))
    assert rules == {
        "fit_backends",
        "hear_clips",
        "fit_family",
        "vote_on_test",
        "fuse",
        "set_aside_results",
        "tabulate_accuracy",
    }


def test_labels_stay_text(run):
    page, latex = ((run / "results" / name).read_text() for name in ("report.html", "tables/corpus.tex"))
    assert "&lt;i&gt;north&lt;/i&gt; &amp; $x_1$" in page and "<i>north" not in page
    assert (
        not re.search(r"""(src|href)=["'](?!data:|#)""", page)
        and "<audio" not in page
        and "holds clips" not in page
    )
    latex = latex.replace(r"\hspace{0pt}", "")
    assert r"\textless{}i\textgreater{}north\textless{}/i\textgreater{} \& \$x\_1\$" in latex
    assert r"\_östlich 100\%" in latex
    assert "\t'=1+1\t" in (run / "results/predictions.tsv").read_text()
    figures = {path.stem: path.read_bytes()[:4] for path in (run / "results/figures").glob("*.pdf")}
    assert figures == dict.fromkeys(["projections", "grid", "confusions", "seconds"], b"%PDF")


def test_the_summary_shows_only_current_results(run, capsys):
    show(run / "results")
    shown, fused = capsys.readouterr().out, rows_of(run, "accuracy", "system")["fused"]
    assert "3 accents, 24 speakers, 48 utterances" in shown
    assert f"(fused), the systems name the accent of {float(fused['accuracy']):.1f}%" in shown
    assert "Warning" not in shown and "report.html" in shown
    show(run / "results", [run / "results/corpus.tsv"])
    assert "fused" not in capsys.readouterr().out


def test_a_room_and_a_copy_are_warned_of(tmp_path, capsys):
    def audio(speaker, take):
        return voice([0 if (speaker, take) == (3, 0) else speaker, take], 0, room=speaker % 3)

    make_corpus(tmp_path, audio)
    run_workflow(tmp_path, CONFIG | {"backends": {"pairings": ["lda-lda"]}}, "results/checks.tsv")
    (pair,) = read_tsv(tmp_path / "results/duplicates.tsv")
    assert {pair["id"], pair["other_id"]} == {"0-0.wav", "3-0.wav"}
    show(tmp_path / "results", [tmp_path / "results/checks.tsv"])
    warnings = [line for line in capsys.readouterr().out.splitlines() if line.startswith("Warning")]
    assert "gives the accent away" in warnings[0] and "1 in two folds" in warnings[1]


def test_voices_that_say_nothing_of_their_labels_give_chance_unless_speakers_leak(tmp_path):
    """Each voice is easy to know again, so a speaker on both sides of any split would show."""
    make_corpus(tmp_path, audio=lambda speaker, take: voice([speaker, take], 0, 0, own=speaker))
    config = CONFIG | {
        "backends": {"pairings": ["lda-1nn"]},
        "ivector": {"ubm_sizes": [16], "dims": [40], "engine": "batched"},
    }
    run_workflow(tmp_path, config, "results/accuracy.tsv")
    kept_apart = rows_of(tmp_path, "accuracy", "system")["ivector"]
    assert float(kept_apart["ci_low"]) < 100 / 3 and float(kept_apart["inner"]) < 55

    edit_manifest(
        tmp_path, lambda rows: [row | {"speaker": row["path"], "fold": row["path"][-5]} for row in rows]
    )
    run_workflow(tmp_path, config, "results/accuracy.tsv")
    assert float(rows_of(tmp_path, "accuracy", "system")["ivector"]["ci_low"]) > 55


def test_two_labels_cut_into_pieces_and_tested_on_another_corpus(tmp_path):
    def audio(speaker, take):
        return np.concatenate([voice([speaker, take, part], speaker % 2, 0) for part in range(3)])

    make_corpus(tmp_path, audio, accent=lambda speaker: speaker % 2)
    rows = [
        {name: row[name] for name in ("path", "speaker", "accent")}
        for row in read_tsv(tmp_path / "manifest.tsv")
    ]
    for name, own in (("manifest", rows[:32]), ("test", rows[32:])):
        write_tsv(tmp_path / f"{name}.tsv", list(rows[0]), [row.values() for row in own])
    config = CONFIG | {"test_corpus": "test.tsv", "chunk_seconds": 4.5, "backends": {}}
    run_workflow(tmp_path, config, "results/predictions.tsv", "model")
    predictions = read_tsv(tmp_path / "results/predictions.tsv")
    fused = [row for row in predictions if row["system"] == "fused"]
    assert sorted(row["id"] for row in fused) == sorted(
        f"{row['path']}#{n}" for row in rows[32:] for n in (1, 2)
    )
    assert len({row["probability"] for row in fused}) > 8
    for system in ("fused", "ivector/8x6/nca-1nn"):
        assert (
            np.mean([row["accent"] == row["predicted"] for row in predictions if row["system"] == system])
            > 0.85
        )
    trained = {path.parts[-4]: path.read_bytes() for path in tmp_path.glob("work/ivector/*/8/6/final.ie")}
    assert trained == {"0": (tmp_path / "results/model/ivector/8/6/final.ie").read_bytes()}
    answers = Model(tmp_path / "results/model").predict(*(tmp_path / row["path"] for row in rows[32:]))
    assert [max(it.probabilities, key=it.probabilities.get) for it in answers] == [
        cell(row["accent"]) for row in rows[32:]
    ]


def test_an_unbalanced_corpus_with_nothing_to_learn_says_so_and_gives_no_answer(tmp_path):
    make_corpus(
        tmp_path, lambda speaker, take: voice([speaker, take], 0, 0), lambda s: s % 3 if s < 12 else 0
    )
    run_workflow(tmp_path, CONFIG | {"backends": {"pairings": ["lda-lda"]}})
    warning = rows_of(tmp_path, "checks", "check")["learning"]
    assert (
        warning["status"] == "warning" and "learnt nothing" in (tmp_path / "results/report.html").read_text()
    )
    [answer] = Model(tmp_path / "results/model").predict(tmp_path / "0-0.wav")
    assert answer.accent is None and "learnt nothing" in answer.note

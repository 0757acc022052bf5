"""Users' files are never replaced, and results/ holds nothing of another run."""

import json
import os
import shutil
from pathlib import Path

import pytest
from experiment import BOTH_PAPERS, IDENTIFY, edit_manifest, results, rules
from support import accent, run_workflow

from accent.config import validate
from accent.errors import AccentError
from accent.model import Model
from accent.tsv import read_tsv
from accent.workflow.claims import claim_folders
from accent.workflow.ownership import ResultsFolder

QUICK = IDENTIFY | {"ivector": {"ubm_sizes": [16], "dims": [10], "engine": "batched"}}


def put(path, text="mine"):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text)
    return path


def shown(folder):
    return {path.name for path in folder.iterdir() if path.name[0] != "."}


def test_a_users_files_stop_the_run_before_it_starts_and_are_all_named(corpus):
    names = ["figures/mine.pdf", "tables/deep/mine.tex", "model/weights.bin", "accuracy.tsv", "report.html"]
    mine = [put(corpus / "results" / name) for name in names]
    done = run_workflow(corpus, QUICK, check=False)
    assert done.returncode and all(str(path) in done.stderr for path in mine)
    assert all(path.read_text() == "mine" for path in mine) and not (corpus / "work").exists()


def test_so_do_their_files_where_work_or_a_log_would_go(corpus):
    mine = [put(corpus / "logs/check_rows.log"), put(corpus / "work/data/corpus/kept.json")]
    done = run_workflow(corpus, QUICK, "check", check=False)
    assert done.returncode and all(str(path) in done.stderr and path.read_text() == "mine" for path in mine)


def test_a_users_file_in_work_stays_theirs_after_a_run_that_left_it_alone(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    mine, model = put(tmp_path / "work/fusion/all/model/mine.txt"), Path("work/fusion/all/model")
    claim_folders([Path("work/data/corpus/kept.json")], [])
    with pytest.raises(AccentError, match=r"mine\.txt was not made by accent"):
        claim_folders([model], [])
    mine.unlink()
    claim_folders([model], [])
    put(mine)  # as a job would
    claim_folders([model], [])


def test_every_file_that_a_config_names_is_guarded(tmp_path):
    named = [put(tmp_path / "results" / name) for name in ("corpus.tsv", "B0.txt", "lm.arpa")]
    asr = {"hypotheses": {"before": named[1]}, "lm": {"arpa": named[2]}}
    settings = validate({"corpus": {"path": "m.tsv", "metadata": named[0]}, "asr": asr}, tmp_path / "c.yaml")
    assert set(settings.named_paths) == {tmp_path / "m.tsv", *named}


def test_a_run_does_not_replace_the_model_that_its_config_names(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with pytest.raises(AccentError, match="Copy it elsewhere"):
        claim_folders([Path("work/asr/baseline")], [tmp_path / "work/asr/baseline"])


@pytest.fixture
def published(tmp_path):
    folder = ResultsFolder(tmp_path)
    with folder.publishing("test") as staging:
        folder.begin(["a", "1"])
        put(staging / "wer.tsv", "ours")
        put(staging / "figures/grid.pdf", "ours")
    return folder


@pytest.mark.parametrize("name", ["wer.tsv", "figures/grid.pdf", "figures/added.pdf"])
def test_a_file_that_was_edited_or_added_is_the_users(published, name):
    put(published.folder / "figures/.DS_Store")
    os.utime(published.folder / "wer.tsv", (0, 0))
    published.refuse_others(["wer.tsv", "figures"])
    path = put(published.folder / name, "mine")
    with pytest.raises(AccentError, match=name):
        published.refuse_others(["wer.tsv", "figures"])
    published.begin(["b", "1"])
    assert [file for file in published.folder.rglob("*.[tp]*") if file.name[0] != "."] == [path]


def test_results_stay_in_their_own_edition_and_are_kept_elsewhere_in_another(published, tmp_path):
    published.begin(["a", "1"])
    assert shown(published.folder) == {"wer.tsv", "figures"} and not (tmp_path / "earlier-results").exists()
    published.begin(["a", "2"])
    (earlier,) = (tmp_path / "earlier-results").iterdir()
    assert not shown(published.folder) and (earlier / "figures/grid.pdf").read_text() == "ours"


def test_a_folder_of_release_0_1_0_resumes_and_its_model_is_kept(corpus):
    shutil.unpack_archive(Path(__file__).parents[1] / "released/format-1.tar.xz", corpus / "stored")
    shutil.copytree(corpus / "stored/model", corpus / "results/model")
    put(corpus / "results/rejected.tsv", "id\tpath\treason\n")
    for name in (
        "wer.tsv",
        "figures/grid.pdf",
        "transcripts/S0-13.trn",
        "notes.txt",
        "../logs/check_rows.log",
    ):
        put(corpus / "results" / name)
    (corpus / "logs/convert_audio").mkdir()
    run_workflow(corpus, QUICK, "check")
    (earlier,) = (corpus / "earlier-results").iterdir()
    assert shown(corpus / "results") == {"rejected.tsv", "notes.txt"}
    assert shown(earlier) == {"rejected.tsv", "wer.tsv", "figures", "transcripts", "model"}
    assert Model(earlier / "model").accents == ["american", "received", "scottish"]


def test_each_change_leaves_only_its_own_results(finished, tmp_path):
    folder = shutil.copytree(finished, tmp_path / "copy", ignore=shutil.ignore_patterns("edited.*"))
    # The recordings stay where they were, as they do when only a run's folder is copied.
    both = BOTH_PAPERS | {"corpus": {"path": str(finished / "manifest.tsv")}}
    without_asr = {name: value for name, value in both.items() if name != "asr"}
    done = run_workflow(folder, without_asr, "identify")
    (earlier,) = (folder / "earlier-results").iterdir()
    assert "train_extractor" not in rules(done) and str(earlier) in done.stderr
    assert not shown(folder / "results") & {
        "wer.tsv",
        "transcripts",
        "model",
        "report.html",
        "tables",
        "distinctive.tsv",
    }
    assert shown(earlier) == shown(finished / "results") and Model(earlier / "model").contents.recognisers

    run_workflow(folder, without_asr, "model")
    assert {"accuracy.tsv", "model"} <= shown(folder / "results")
    whole = results(folder)
    put(folder / "results/model/fusion/fusion.json", "damaged")
    with pytest.raises(AccentError, match="rerun the target `model`"):
        Model(folder / "results/model")
    run_workflow(folder, without_asr, "model")
    assert results(folder) == whole and not Model(folder / "results/model").contents.recognisers


def test_a_folder_without_snakemakes_records_notices_a_new_label_and_seed(corpus):
    def run(seed):
        run_workflow(corpus, QUICK | {"seed": seed}, "results/accuracy.tsv", "results/about.json")
        assert json.loads((corpus / "results/about.json").read_text())["config"]["seed"] == seed
        return (corpus / "work/ivector/0/16/systems.npz").read_bytes()

    before = run(0)
    shutil.rmtree(corpus / ".snakemake")
    edit_manifest(corpus, lambda rows: [rows[0] | {"accent": "scottish"}, *rows[1:]])
    assert run(1) != before
    assert {
        row["accent"] for row in read_tsv(corpus / "results/predictions.tsv") if row["speaker"] == "received0"
    } == {"scottish"}


def test_a_row_comes_back_once_its_command_works(corpus):
    rows = read_tsv(corpus / "manifest.tsv")
    scp = [f"{row['speaker']} {row['path']}" for row in rows[1:]] + [f"{rows[0]['speaker']} bash tool |"]
    put(corpus / "wav.scp", "\n".join(scp))
    put(corpus / "tool", "bash $(cat name)")
    put(corpus / "name", "inner")
    (corpus / "received0.wav").rename(corpus / "packed")
    for name, column in (("utt2spk", "speaker"), ("utt2accent", "accent")):
        put(corpus / name, "".join(f"{row['speaker']} {row[column]}\n" for row in rows))
    config = QUICK | {
        "corpus": {"loader": "kaldi", "path": ".", "allow_commands": True, "skip_bad_rows": True}
    }

    def rejected_and_used(*arguments):
        run_workflow(corpus, config, "check", *arguments)
        used = json.loads((corpus / "work/data/corpus/utterances.json").read_text())["id"]
        return [row["id"] for row in read_tsv(corpus / "results/rejected.tsv")], len(used)

    assert rejected_and_used() == (["received0"], 23)
    put(corpus / "inner", "cat packed")  # which nothing in wav.scp names, so only forcing finds it
    assert rejected_and_used("--forceall") == ([], 24)


def test_score_guards_its_folder_and_a_workflow_gives_the_same_figures(corpus):
    rows = read_tsv(corpus / "manifest.tsv")
    put(
        corpus / "cloud.tsv",
        "".join(f"{row['path']}\t{row['text'][: -10 * (n % 3) or None]}\n" for n, row in enumerate(rows)),
    )
    mine = put(corpus / "scored/results/tables/mine.tex")
    command = ["score", "manifest.tsv", "cloud.tsv", "--directory", "scored"]
    assert str(mine) in accent(*command, cwd=corpus, check=False).stderr
    mine.unlink()
    accent(*command[:2], "old=cloud.tsv", *command[3:], cwd=corpus)
    accent(*command, cwd=corpus)
    assert not list(corpus.glob("scored/results/transcripts/old.*")) and list(
        corpus.glob("scored/earlier-results/*/transcripts/old.*")
    )
    run_workflow(corpus, QUICK | {"asr": {"hypotheses": {"cloud": "cloud.tsv"}}}, "recognise")
    for name in ("wer.tsv", "wer_gaps.tsv", "wer_words.tsv"):
        assert read_tsv(corpus / "results" / name) == read_tsv(corpus / "scored/results" / name)
    assert "holds an experiment's results" in accent(*command[:3], cwd=corpus, check=False).stderr
    put(corpus / "cloud.tsv", "x")
    assert "no hypothesis fits" in accent("check", "config.yaml", cwd=corpus, check=False).stderr

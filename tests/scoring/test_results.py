import numpy as np
import pytest

from accent.config.scoring import ScoringSettings
from accent.corpus.table import Table
from accent.errors import AccentError
from accent.report import word_error
from accent.report.findings import Findings
from accent.scoring import FILES
from accent.scoring.hypotheses import Hypotheses
from accent.scoring.results import write_results

TEXT = "the cat sat on a mat by her big door"


def corpus(accents, **columns):
    keys = [f"{at:03}" for at in range(len(accents))]
    same = dict.fromkeys(["key", "id", "speaker", "speaker_key"], keys)
    return Table(same | {"accent": accents, "text": [TEXT] * len(keys)} | columns)


def system(name, errors, **fields):
    """It hears the first words of each utterance as "zip"."""
    texts = {f"{at:03}": " ".join(["zip"] * n + TEXT.split()[n:]) for at, n in enumerate(errors)}
    return Hypotheses(name, "", texts, **{"supplied": not fields} | fields)


def run(folder, references, systems, native=None, **settings):
    write_results(folder, references, systems, ScoringSettings(**settings), 0, native)
    assert {path.name for path in folder.iterdir()} == set(FILES)
    return Findings(folder.iterdir())


def cells(rows, *names):
    return [" ".join(row[name] for name in names) for row in rows]


def test_errors_are_pooled_over_words_and_a_failed_decode_deletes_them(tmp_path):
    said = ["B.", "b c d", "b c d e", "[noise]"]
    references = corpus(["x", "x", "y", "y"], speaker_key=list("sstt"), text=said)
    plain = Hypotheses("B0", "", {"000": "c", "001": "b c d", "002": None}, baseline="B0")
    perfect = Hypotheses("S0", "", dict(zip(references["key"], said, strict=True)), baseline="B0")
    found = run(tmp_path, references, [plain, perfect], (corpus(["z"]), [system("native", [1], baseline="")]))
    assert cells(found.table("wer", condition="B0"), "accent", "words", "errors", "wer") == [
        "all 8 5 62.5",
        "x 4 1 25.0",
        "y 4 4 100.0",
    ]
    assert cells(found.table("wer", condition="native"), "accent", "wer") == ["all 10.0"]
    kinds = "substitutions", "deletions", "insertions", "failed", "reduction"
    assert cells(found.table("conditions"), *kinds) == ["1 4 0 1 0.0", "0 0 0 0 100.0", "1 0 0 0 "]
    assert cells(found.table("wer_tests"), "condition", "against", "difference", "p") == ["S0 B0 -62.5 0.5"]
    assert cells(found.table("wer_problems"), "id", "problem") == ["003 no reference words", "002 missing"]
    assert (tmp_path / "transcripts/summary.txt").read_text().splitlines()[1:3] == [
        "SENT: %Correct=33.33 [H=1, S=2, N=3]",
        "WORD: %Corr=37.50, Acc=37.50 [H=3, D=4, S=1, I=0, N=8]",
    ]
    assert (tmp_path / "transcripts/native-reference.trn").read_text() == f"{TEXT} (000-000)\n"


def test_gaps_leave_out_the_unlabelled_and_the_few(tmp_path):
    references = corpus(["x"] * 12 + ["y"] * 12 + ["z"] * 2 + ["NA", ""])
    systems = [system("one", [0, 2] * 6 + [5, 7] * 6 + [1, 1, 10, 10])]
    found = run(tmp_path, references, systems)
    x, y, z = found.table("wer_gaps")
    assert cells([y], "against", "difference") == ["rest 50.0"] and float(y["p"]) < 0.01 > float(x["p"])
    assert z["p"] == z["ci_low"] == "" and "too few speakers" in z["note"]
    assert cells(found.table("wer")[-1:], "accent", "wer", "speakers") == ["(none) 100.0 2"]
    assert "worse on y (60.0%, by 50.0 points" in word_error.answers(found)[0]
    assert cells(found.table("wer_words", accent="y")[:1], "word", "lost", "others_rate", "heard_as") == [
        "sat 12 0.0 zip"
    ]
    assert found.table("wer_speakers")[0]["speaker"] == found.table("wer_utterances")[0]["id"] == "026"
    found = run(tmp_path, references, systems, reference_accent="X")
    assert cells(found.table("wer_gaps"), "accent", "against", "difference") == ["y x 50.0", "z x 0.0"]
    with pytest.raises(AccentError, match="They have: x, y, z"):
        run(tmp_path, references, systems, reference_accent="w")


def test_choosing_by_accent_pays_where_systems_have_their_accents(tmp_path):
    systems = [
        system("base", [0] * 20, baseline="base"),
        system("a", [1] * 10 + [5] * 10),
        system("b", [6] * 10 + [2] * 10),
    ]
    found = run(tmp_path, corpus(["x"] * 10 + ["y"] * 10), systems)
    assert cells(found.table("wer_choice"), "by_accent", "single", "difference") == ["15.0 30.0 -15.0"]
    assert "Choosing a system by accent pays" in word_error.answers(found)[-1]
    assert cells(found.table("wer_tests"), "condition", "against") == ["a base", "b base", "b a"]
    by_accent = found.table("wer_tests_by_accent", against="a")
    assert cells(by_accent, "accent", "difference", "p") == ["x 50.0 0.00391", "y -30.0 0.00391"]


def test_a_choice_never_sees_the_fold_that_it_is_scored_on(tmp_path):
    references = corpus(["x", "y"] * 8, fold=[0] * 8 + [1] * 8)
    found = run(tmp_path, references, [system("a", [0] * 8 + [9] * 8), system("b", [9] * 8 + [0] * 8)])
    assert cells(found.table("wer_choice"), "by_accent", "single") == ["90.0 90.0"]


def test_the_order_of_rows_does_not_matter(tmp_path):
    random = np.random.default_rng(0)
    references = corpus(random.choice(["x", "y", "z"], 40), gender=random.choice(["f", "m"], 40))
    systems = [system(name, random.integers(0, 9, 40)) for name in "ab"]
    run(tmp_path / "1", references, systems, by="gender")
    run(tmp_path / "2", references.where(random.permutation(40)), systems, by="gender")
    for path in (tmp_path / "1").glob("*.tsv"):
        assert path.read_text() == (tmp_path / "2" / path.name).read_text()

import numpy as np
import soundfile
from support import accent


def test_check_says_what_it_took_and_finds_an_impossible_transcript(people, manifest):
    rows = [row | {"Sentence": "hello", "onset": 7} for row in people]
    rows[3]["Sentence"] = "word " * 100_000
    done = accent("check", manifest(rows), check=False)
    assert 'path, speaker, accent, gender, "Sentence" as text, and not "onset".' in done.stdout
    assert done.returncode and "Problems: 1." in done.stderr
    assert "line 5: " in done.stderr and "too long to be said in 0.6 s" in done.stderr


def test_check_refuses_what_a_run_would(people, manifest, tmp_path):
    manifest(people)
    (config := tmp_path / "config.yaml").write_text(
        "{corpus: manifest.tsv, systems: [ivectr], scoring: {reference_accent: west}}"
    )
    done = accent("check", config, check=False)
    assert "ivectr" in done.stderr and 'no "west"' in done.stderr and "Problems: 2." in done.stderr
    for row in people[:5]:
        soundfile.write(tmp_path / row["path"], np.zeros(16000), 16000)
    config.write_text("{corpus: {path: manifest.tsv, skip_bad_rows: true}, ivector: {ubm_sizes: [2]}}")
    assert 'Without the bad rows:\nAccent "north" has' in accent("check", config, check=False).stderr

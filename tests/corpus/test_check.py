from support import accent


def test_check_says_what_it_took_and_finds_an_impossible_transcript(people, manifest):
    rows = [row | {"Sentence": "hello", "onset": 7} for row in people]
    rows[3]["Sentence"] = "word " * 100_000
    done = accent("check", manifest(rows), check=False)
    assert 'path, speaker, accent, gender, "Sentence" as text, and not "onset".' in done.stdout
    assert done.returncode and "Problems: 1." in done.stderr
    assert "line 5: " in done.stderr and "too long to be said in 0.6 s" in done.stderr

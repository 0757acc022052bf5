"""Word error, intervals and tests. Nothing here needs audio or Kaldi."""

RECORD, TRANSCRIPTS = "scoring.json", "transcripts"
TABLES = (
    *("wer", "conditions", "wer_gaps", "wer_by", "wer_gaps_by", "wer_tests", "wer_tests_by_accent"),
    *("wer_choice", "wer_choices", "wer_words", "wer_speakers", "wer_utterances", "wer_problems"),
)
FILES = (*(f"{name}.tsv" for name in TABLES), RECORD, TRANSCRIPTS)  # all are always written

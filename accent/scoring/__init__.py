"""Word error, intervals and tests. Nothing here needs audio or Kaldi."""

# An experiment. Relative paths start at this file's folder. Only `corpus` is needed.

corpus:
  # A table with the columns path, speaker and accent, and if you have them gender, text, start, end and fold.
  loader: manifest
  path: manifest.tsv
  # Or folders, with any transcripts beside the audio:
  # loader: folders
  # path: recordings
  # pattern: "{accent}/{gender}/{speaker}/{part}.wav"

  # skip_bad_rows: true  # list unusable audio in results/rejected.tsv and go on

# The families that identify accents. `phonotactic` needs `asr`; `aligned` needs `asr` and transcripts;
# `encoder` needs the encoder extra. By default, all that can run without an extra.
# systems: [ivector, phonotactic, aligned, encoder]

# ivector:
#   ubm_sizes: [256, 512]
#   dims: [100, 300]
#   engine: batched  # the same models as `kaldi`, sooner

# Recognition needs transcripts, and transcribed native speech for the baseline recogniser.
# asr:
#   baseline: {corpus: {path: native/manifest.tsv}}
#   reference_accent: english_usa  # the accent nearest to the baseline's
#   hypotheses: {cloud: cloud.tsv}  # other recognisers' output, scored beside ours

# scoring:
#   by: [gender]  # further columns by which to break word error down

# What each `part` of the corpus is for. By default every part is scored, and adapts unless it
# repeats a scored sentence.
# parts: {test: [A], adapt: [B]}

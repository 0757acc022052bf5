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

# The families that identify accents. `encoder` needs the encoder extra, `phonotactic` needs `asr.baseline`,
# and `aligned` needs that and transcripts. Without this line, all run that can without an extra.
#+ systems: [ivector, encoder]

# ivector:
#   ubm_sizes: [256, 512]
#   dims: [100, 300]
#   engine: batched  # the same models as `kaldi`, sooner

# Recognisers, which are adapted and scored if the corpus has transcripts. `neural` is Whisper, and needs the
# encoder extra. The papers' Kaldi recogniser needs transcribed native speech as its `baseline`.
#+ asr:
#+   neural: {model: openai/whisper-small}  # and `language: fr`, say, for other speech than English
#   baseline: {corpus: {path: native/manifest.tsv}}
#   reference_accent: english_usa  # the accent nearest to the baseline's
#   hypotheses: {cloud: cloud.tsv}  # other recognisers' output, scored beside ours

# scoring:
#   by: [gender]  # further columns by which to break word error down

# What each `part` of the corpus is for. By default every part is scored, and adapts unless it
# repeats a scored sentence.
# parts: {test: [A], adapt: [B]}

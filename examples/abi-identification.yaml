# The first paper on ABI-1: i-vectors over its whole grid, its back ends, and voting.
# ABI-1 is licensed. Set `path`, and `pattern` to the layout of your copy, then try: accent check THIS_FILE
corpus:
  loader: folders
  path: ~/corpora/abi-1
  pattern: "{accent}/{gender}/{speaker}/{part}.wav"

# The three long passages train and test, in three speaker-disjoint folds.
parts:
  test: [SPA, SPB, SPC]
  train: [SPA, SPB, SPC]
  adapt: [SPA, SPB, SPC]
folds: 3
chunk_seconds: 30 # passages over 45 s are cut; remove this line to test them whole

systems: [ivector]
ivector:
  ubm_sizes: [128, 256, 512, 1024]
  dims: [100, 150, 200, 250, 300, 350, 400]
backends:
  leave_one_speaker_out: true

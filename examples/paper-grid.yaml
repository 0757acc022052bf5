# The first paper's whole grid on a corpus of your own: 28 extractors a fold, each with five back ends.
corpus: {path: manifest.tsv}
systems: [ivector]
ivector:
  ubm_sizes: [128, 256, 512, 1024]
  dims: [100, 150, 200, 250, 300, 350, 400]
  engine: batched # or kaldi: the same models, from Kaldi's binaries
backends:
  leave_one_speaker_out: true

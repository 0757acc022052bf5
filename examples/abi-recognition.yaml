# The second paper on ABI-1: a WSJCAM0 recogniser, adapted to the accent that is identified.
# The corpora, BEEP and the WSJ0 bigram are licensed. Set the paths, then try: accent check THIS_FILE
corpus:
  loader: folders
  path: ~/corpora/abi-1
  pattern: "{accent}/{gender}/{speaker}/{part}.wav"
  # mlf: ~/corpora/abi-1/words.mlf # if the transcripts are not beside the audio

# Spell the parts as your files do.
parts:
  test: [SPA]
  train: [SPB, SPC, phrases, sentences]
  adapt: [SPB, SPC, phrases, sentences]
  speaker: [[SPB], [SPB, SPC], [SPB, SPC, phrases], [SPB, SPC, phrases, sentences]]

systems: [ivector, phonotactic]
phonotactic: {recognisers: null} # one for each accent

asr:
  baseline:
    corpus:
      loader: kaldi
      path: ~/corpora/wsjcam0/data/si_tr
      # allow_commands: true # if wav.scp calls sph2pipe
    states: 5500
    gaussians_per_state: 8
    scale_variance: false
  reference_accent: sse
  lexicon:
    voice: en-gb
    # path: ~/corpora/beep/beep-1.0 # the paper's dictionary
  lm:
    corpus_text: all # the prompts are known
    corpus_weight: 0.175
    # arpa: ~/corpora/wsj0/bigram-5k.arpa # the paper's general model
  adaptation:
    speakers: others # every other speaker of the accent and gender

# The demo: both papers on synthetic speech. It shows the workflow, and says nothing about real speakers.
# For your own corpus, write another config: see docs/corpus.md and examples/.

# Six accents of espeak-ng, in varied voices and rooms. Each speaker reads three parts: A, B and C.
corpus:
  loader: demo
  speakers: 12 # an accent
  sentences: 3 # a part

parts:
  test: [A] # scored
  adapt: [B, C] # trains the accent models, which so never hear the test sentences
  speaker: [[B], [B, C]] # more and more of a test speaker's own speech, for speaker adaptation

ivector: {ubm_sizes: [64], dims: [70]} # one small extractor, where the default is four

asr:
  baseline:
    # Other speakers and sentences, all in espeak-ng's standard British voice.
    corpus: {loader: demo, native: true, speakers: 24, sentences: 5}
    test_corpus: {loader: demo, native: test, speakers: 6, sentences: 2}
  lexicon: {voice: en-gb}
  reference_accent: received
  adaptation: {min_frames: 500} # a part lasts under the default of 10 s

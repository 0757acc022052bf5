# Both papers on open data: six accents of the British Isles, and a baseline from read American English.
#   accent run examples/british.yaml --directory british
# The first run downloads several gigabytes.
corpus:
  # OpenSLR 83: I. Demirsahin, O. Kjartansson, A. Gutkin and C. Rivera. CC BY-SA 4.0.
  loader: openslr83
  path: ~/corpora/openslr83
  download:
    - https://www.openslr.org/resources/83/irish_english_male.zip
    - https://www.openslr.org/resources/83/midlands_english_female.zip
    - https://www.openslr.org/resources/83/midlands_english_male.zip
    - https://www.openslr.org/resources/83/northern_english_female.zip
    - https://www.openslr.org/resources/83/northern_english_male.zip
    - https://www.openslr.org/resources/83/scottish_english_female.zip
    - https://www.openslr.org/resources/83/scottish_english_male.zip
    - https://www.openslr.org/resources/83/southern_english_female.zip
    - https://www.openslr.org/resources/83/southern_english_male.zip
    - https://www.openslr.org/resources/83/welsh_english_female.zip
    - https://www.openslr.org/resources/83/welsh_english_male.zip
  max_minutes_per_speaker: 5 # remove this line to use everything
  skip_bad_rows: true

chunk_seconds: 30 # joins a speaker's sentences

asr:
  baseline:
    # Mini LibriSpeech: V. Panayotov, G. Chen, D. Povey and S. Khudanpur. CC BY 4.0.
    corpus:
      loader: librispeech
      path: ~/corpora/mini-librispeech/train
      download: [https://www.openslr.org/resources/31/train-clean-5.tar.gz]
    test_corpus:
      loader: librispeech
      path: ~/corpora/mini-librispeech/dev
      download: [https://www.openslr.org/resources/31/dev-clean-2.tar.gz]
      max_minutes_per_speaker: 1
  reference_accent: southern

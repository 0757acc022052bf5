"""The recogniser: lexicon, language model, training, graphs, adaptation, decoding and word error."""

"""The demo corpus: synthetic speakers, made on the spot by espeak-ng."""

"""What a phonetician takes from the forced alignment: tokens, formants, TextGrids and examples to hear."""

"""A recogniser that hears nothing, and says the commonest word of the speakers who adapted it."""

from collections import Counter

from accent.recognition.recogniser import Decoded, Recogniser

RECOGNISER = Recogniser(engine="toy_recogniser:Parrot", fit="toy_recogniser:fit", load="toy_recogniser:Saved")


class Parrot:
    least_seconds = 1

    def __init__(self, rows, speech):
        self.rows, self.seconds = rows, Counter()
        for speaker, seconds in zip(rows["speaker_key"].tolist(), rows["seconds"].tolist(), strict=True):
            self.seconds[speaker] += seconds

    def adapt(self, weights):
        said = Counter({"pardon": 1e-9})
        for speaker, text in zip(self.rows["speaker_key"].tolist(), self.rows["text"], strict=True):
            said.update(dict.fromkeys(text.split(), weights.get(speaker, 0)))
        return said.most_common(1)[0][0]

    def decode(self, requests):
        return [Decoded(word) for word, keys in requests for _ in keys]


def fit(rows, speech, accents, folder):
    parrot = Parrot(rows, speech)
    speakers = (rows["speaker_key"][rows["accent"] == accent].tolist() for accent in accents)
    (folder / "words.txt").write_text(" ".join(parrot.adapt(dict.fromkeys(own, 1)) for own in speakers))


class Saved:
    seconds = 0

    def __init__(self, folder):
        self.words = (folder / "words.txt").read_text().split()

    def transcribe(self, speech, accents, threads=1):
        return [self.words[best] for best in accents.argmax(axis=1)]

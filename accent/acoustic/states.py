"""The states of a new baseline: its phones, their HMMs, and the tree that ties them."""

from collections.abc import Sequence
from pathlib import Path

from accent.acoustic.baseline import PhoneSet
from accent.acoustic.lexicon import Dictionary, unstressed
from accent.errors import AccentError
from accent.kaldi.process import run

# For each state, the states that it may go to.
SPEECH_HMM = [[0, 1], [1, 2], [2, 3]]
SILENCE_HMM = [[0, 1, 2, 3], [1, 2, 3, 4], [1, 2, 3, 4], [1, 2, 3, 4], [4, 5]]


def phone_set(dictionary: Dictionary, words: set[str]) -> PhoneSet:
    """Silence, a phone for words with no pronunciation if there are any, and those of the others."""
    if len(dictionary) < len(words) / 10:
        raise AccentError(
            f"The dictionary has only {len(dictionary)} of the baseline corpus's {len(words)} words. "
            "Name a fuller one in asr.lexicon.path, or none to have espeak-ng pronounce them."
        )
    silences = ["<sil>", "<noise>"] if len(dictionary) < len(words) else ["<sil>"]
    speech = {
        unstressed(phone) for variants in dictionary.values() for phones in variants for phone in phones
    }
    ids = list(range(1, len(silences) + 1))
    return PhoneSet(["<eps>", *silences, *sorted(speech - {""})], ids, pause=ids[0], garbage=ids[-1])


def topology(phones: PhoneSet) -> str:
    def entry(ids: Sequence[int], hmm: list[list[int]]) -> str:
        lines = [f"<TopologyEntry> <ForPhones> {' '.join(map(str, ids))} </ForPhones>"]
        for state, targets in enumerate(hmm):
            chances = [0.75, 0.25] if len(targets) == 2 else [1 / len(targets)] * len(targets)
            arcs = " ".join(
                f"<Transition> {to} {chance}" for to, chance in zip(targets, chances, strict=True)
            )
            lines.append(f"<State> {state} <PdfClass> {state} {arcs} </State>")
        return "\n".join([*lines, f"<State> {len(hmm)} </State> </TopologyEntry>"])

    speech = [phone for phone in range(1, len(phones.symbols)) if phone not in phones.silences]
    return f"<Topology>\n{entry(speech, SPEECH_HMM)}\n{entry(phones.silences, SILENCE_HMM)}\n</Topology>\n"


def grow_tree(folder: Path, phones: PhoneSet, states: int) -> None:
    """Tie the states whose statistics are in `sums`, asking about clusters of phones that sound alike."""
    ids = range(1, len(phones.symbols))
    (folder / "topology").write_text(topology(phones))
    (folder / "sets").write_text("".join(f"{phone}\n" for phone in ids))
    (folder / "roots").write_text("".join(f"shared split {phone}\n" for phone in ids))
    clusters = run(["cluster-phones", folder / "sums", folder / "sets", "-"]).stdout
    clusters += f"{' '.join(map(str, phones.silences))}\n".encode()
    run(["compile-questions", folder / "topology", "-", folder / "questions"], feed=clusters)
    files = [folder / name for name in ("sums", "roots", "questions", "topology", "tree")]
    run(["build-tree", f"--max-leaves={states}", *files])

"""The decoding graph. Kaldi sees words as numbers, never as text."""

from pathlib import Path

from accent.acoustic.graphs import SELF_LOOP_SCALE, Pronunciations, numbered, write_lexicon
from accent.acoustic.lm import END, START, LanguageModel
from accent.files import write_json
from accent.kaldi.process import run
from accent.kaldi.workspace import workspace

FIRST_MARKER = 1_000_000  # past any phone


def write_sources(
    folder: Path, lexicon: Pronunciations, lm: LanguageModel, silence: int | None, word_cost: float
) -> None:
    """The lexicon `L.fst`, its `markers`, and the language model `G.fst`."""
    labels = numbered(lexicon)
    markers = write_lexicon(folder / "L.fst", lexicon, silence, FIRST_MARKER, word_cost)
    (folder / "markers").write_text("".join(f"{marker}\n" for marker in markers))
    symbols = ["<eps>", *map(str, labels.values()), "#0", START, END]
    (folder / "symbols").write_text("".join(f"{name} {label}\n" for label, name in enumerate(symbols)))
    options = ["--disambig-symbol=#0", f"--read-symbol-table={folder / 'symbols'}"]
    run(["arpa2fst", *options, "-", folder / "G.fst"], feed=lm.arpa(lambda word: str(labels[word])).encode())


def _compose(folder: Path) -> bytes:
    """A path pays at once for the likeliest word that it can still become.

    Kaldi's `compile-graph` has it pay for all those words together, which keeps thousands of rare ones in
    the search for longer. A whole path costs the same either way.
    """
    tree, model, contexts, units = (folder / name for name in ("tree", "final.mdl", "contexts", "CLG.fst"))
    shape = dict(line.split() for line in run(["tree-info", tree]).stdout.decode().splitlines())
    window = [f"--context-size={shape['context-width']}", f"--central-position={shape['central-position']}"]
    run(
        ["fsttablecompose", folder / "L.fst", folder / "G.fst"],
        ["fstdeterminizestar", "--use-log=false"],
        ["fstminimizeencoded"],
        ["fstcomposecontext", *window, f"--read-disambig-syms={folder / 'markers'}", contexts],
        ["fstarcsort", "--sort_type=ilabel", "-", units],
    )
    markers = folder / "state-markers"
    run(["make-h-transducer", f"--disambig-syms-out={markers}", contexts, tree, model, folder / "H.fst"])
    return run(
        ["fsttablecompose", folder / "H.fst", units],
        ["fstdeterminizestar", "--use-log=false"],
        ["fstrmsymbols", markers],
        ["fstrmepslocal"],
        ["fstminimizeencoded"],
        ["add-self-loops", f"--self-loop-scale={SELF_LOOP_SCALE}", model],
        ["fstconvert", "--fst_type=const"],
    ).stdout


def build_graph(
    graph: Path,
    model: Path,
    lexicon: Pronunciations,
    lm: LanguageModel,
    silence: int | None,
    word_cost: float = 0.0,
) -> None:
    """Write the folder `graph` for the acoustic `model` folder. The lexicon has every word of `lm`.

    For a phone recogniser, each phone is a word, silence among them, and `silence` is None.
    """
    with workspace(model / "tree", model / "final.mdl") as folder:
        write_sources(folder, lexicon, lm, silence, word_cost)
        compiled = _compose(folder)
    graph.mkdir(parents=True, exist_ok=True)
    (graph / "HCLG.fst").write_bytes(compiled)
    write_json(graph / "words.json", list(numbered(lexicon)))

"""Take a user's own Kaldi GMM model as the baseline, or say by name why it will not do."""

import re
import shutil
from collections import Counter
from dataclasses import replace
from pathlib import Path

import numpy as np

from accent.acoustic.baseline import POSITIONS, Baseline, PhoneSet, complete
from accent.acoustic.features import FrontEnd
from accent.acoustic.lexicon import Dictionary, spoken, unstressed
from accent.corpus.textfiles import read_text
from accent.errors import AccentError
from accent.kaldi.acoustic import AcousticModel
from accent.kaldi.archives import read_matrices
from accent.kaldi.process import pipeline, run

OTHER_KINDS = {b"<Nnet": "a neural network", b"<SGMM": "a subspace GMM", b"<Tuples>": "a chain model"}
WANTED = "Only Kaldi GMM models on MFCCs with deltas or LDA can be adapted, such as a recipe's tri1 or tri2b."
PAUSES, NOISES = ("<sil>", "sil", "sp"), ("<noise>", "spn", "nsn", "oov", "lau", "noise")
OTHER_FEATURES = {"plp": "PLP", "fbank": "filterbank", "spectrogram": "spectrogram"}
OPTION = re.compile(r"--[\w-]+(=[\w.+-]+)?")
SAMPLE_WORDS = ["which", "father", "bought", "three", "good", "yellow", "measuring", "jugs", "here"]


def take(
    source: Path, folder: Path, dictionary: Dictionary, voice: str | None, rate: int, language: str = ""
) -> None:
    """Make the baseline `folder` from `source`: a recipe's model folder, or the baseline of another run."""
    if (source / "baseline.json").exists():
        shutil.copytree(source, folder, ignore=shutil.ignore_patterns(".*"), copy_function=shutil.copyfile)
        folder.chmod(0o755)
        earlier = Baseline(folder)
        front_end, phones = replace(earlier.front_end, halved=True), earlier.phones
        if voice:
            dictionary, voice = earlier.dictionary | dictionary, earlier.voice
    else:
        _refuse_other_kinds(source)
        front_end = _front_end(source)
        folder.mkdir(parents=True)
        run(["gmm-copy", "-", folder / "final.mdl"], feed=(source / "final.mdl").read_bytes())
        for name in ("tree", "final.occs"):
            if (source / name).exists():
                shutil.copyfile(source / name, folder / name)
        model = AcousticModel.load(folder / "final.mdl")
        phones = _phones(source, model)
        _check_width(source, front_end, model)
    if front_end.rate > rate:
        raise AccentError(
            f"The model in {source} is for {front_end.rate} Hz audio, and this experiment runs at {rate} Hz. "
            "Use a model for that rate, or train one with asr.baseline.corpus."
        )
    _check_spelling(source, phones, spoken(SAMPLE_WORDS, voice) if voice else dictionary)
    complete(folder, front_end, phones, dictionary, voice, language)


def _refuse_other_kinds(source: Path) -> None:
    if not source.is_dir():
        raise AccentError(f"asr.baseline.model: {source} is not a folder. Name the one that holds final.mdl.")
    if any((source / name).exists() for name in ("hmmdefs", "MMF")):
        raise AccentError(f"{source} holds an HTK model, whose files are not read. {WANTED}")
    if missing := [name for name in ("final.mdl", "tree", "phones.txt") if not (source / name).is_file()]:
        raise AccentError(f"{source} has no {' and no '.join(missing)}. {WANTED}")
    content = (source / "final.mdl").read_bytes()
    for token, kind in OTHER_KINDS.items():
        if token in content:
            raise AccentError(f"{source / 'final.mdl'} is {kind}. {WANTED}")
    if (source / "final.alimdl").exists():
        raise AccentError(f"{source} holds a speaker-adaptively trained (fMLLR) model. {WANTED}")


def _options(path: Path) -> list[str]:
    options = re.sub("#.*", "", read_text(path)).split() if path.is_file() else []
    if odd := [option for option in options if not OPTION.fullmatch(option)]:
        raise AccentError(f'{path} has "{odd[0]}", where options such as --name=value belong.')
    return options


def _mfcc_options(source: Path) -> list[str]:
    """From the nearest folder that says what the features are. PLP is as wide as MFCC, and would pass."""
    for folder in (source, source / "conf", source.parent.parent / "conf"):
        if (folder / "mfcc.conf").is_file():
            return _options(folder / "mfcc.conf")
        for name, kind in OTHER_FEATURES.items():
            if other := min(folder.glob(f"{name}*.conf"), default=None):
                raise AccentError(
                    f"{other} says that the model takes {kind} features, and no mfcc.conf is beside it. "
                    f"{WANTED}"
                )
    return ["--use-energy=false"]


def _front_end(source: Path) -> FrontEnd:
    mfcc = _mfcc_options(source)
    options = [*mfcc, *_options(source / "cmvn_opts")]
    values = {
        name.replace("_", "-"): value for name, _, value in (option.partition("=") for option in options)
    }
    transform = None
    if (source / "final.mat").exists():
        entry = b"lda " + (source / "final.mat").read_bytes()
        with pipeline(["copy-matrix", "ark:-", "ark:-"], feed=entry) as running:
            transform = dict(read_matrices(running.stdout))["lda"].tolist()
    return FrontEnd(
        rate=round(float(values.get("--sample-frequency", 16000))),
        mfcc=mfcc,
        subtract_mean=values.get("--norm-means") != "false",
        divide_by_deviation=values.get("--norm-vars", "false") != "false",
        context=_options(source / ("delta_opts" if transform is None else "splice_opts")),
        transform=transform,
        frame_seconds=float(values.get("--frame-shift", 10)) / 1000,
        halved=True,
    )


def _phones(source: Path, model: AcousticModel) -> PhoneSet:
    lines = [line.split() for line in read_text(source / "phones.txt").splitlines()]
    listed = {fields[1]: fields[0] for fields in lines if len(fields) == 2}
    ids = range(model.transitions.phone.max() + 1)
    if unnamed := [number for number in ids[1:] if str(number) not in listed]:
        raise AccentError(f"{source / 'phones.txt'} does not name phone {unnamed[0]} of final.mdl.")
    symbols = [listed.get(str(number), "<eps>") for number in ids]
    lower = [symbol.lower() for symbol in symbols]
    pauses = [lower.index(name) for name in PAUSES if name in lower]
    if not pauses:
        raise AccentError(f"{source / 'phones.txt'} has no silence phone. It must be called sil or sp.")
    marks = ["", *(position.lower() for position in POSITIONS)]
    silences = [number for number in ids if lower[number] in {n + m for n in PAUSES + NOISES for m in marks}]
    garbage = [lower.index(name + mark) for name in NOISES for mark in ("_s", "") if name + mark in lower]
    return PhoneSet(symbols, silences, pauses[0], [*garbage, *pauses][0])


def _check_width(source: Path, front_end: FrontEnd, model: AcousticModel) -> None:
    noise = np.random.default_rng(0).integers(-100, 100, front_end.rate, dtype=np.int16)
    wanted = model.gaussians.means.shape[1]
    try:
        width = str(dict(front_end.features([("noise", noise)], front_end.rate))["noise"].shape[1])
    except AccentError:
        width = "none"
    if width != str(wanted):
        raise AccentError(
            f"The model in {source} takes {wanted} features, and its options give {width}. Put the mfcc.conf "
            f"that it was trained with beside final.mdl. {WANTED}"
        )


def _check_spelling(source: Path, phones: PhoneSet, dictionary: Dictionary) -> None:
    known = set(phones.names)
    used = Counter(phone for variants in dictionary.values() for variant in variants for phone in variant)
    foreign = [phone for phone, _ in used.most_common() if known.isdisjoint({phone, unstressed(phone)})]
    if sum(used[phone] for phone in foreign) > used.total() / 4:
        raise AccentError(
            f"The model in {source} lacks the pronunciations' phones, such as {', '.join(foreign[:5])}. "
            "Set asr.lexicon.path to the dictionary that it was trained with."
        )

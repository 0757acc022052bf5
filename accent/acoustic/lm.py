"""Back-off language models: a smoothed bigram, a user's ARPA file, and mixtures of two."""

import itertools
import math
import sys
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

from accent.corpus.text import normalise
from accent.corpus.textfiles import legible_lines
from accent.errors import AccentError

START, END = "<s>", "</s>"
Gram = tuple[str, ...]
FLOOR = 1e-10  # keeps a back-off weight finite where a history's own n-grams take all the mass


def bigrams(sentence: Sequence[str]) -> list[Gram]:
    return list(zip([START, *sentence], [*sentence, END], strict=True))


@dataclass(frozen=True)
class LanguageModel:
    explicit: dict[Gram, float]  # the probability of an n-gram's last word after the others
    backoffs: dict[Gram, float]

    @property
    def words(self) -> list[str]:
        return sorted(gram[0] for gram in self.explicit if len(gram) == 1 and gram[0] not in (START, END))

    def probability(self, gram: Gram) -> float:
        if gram in self.explicit or len(gram) == 1:
            return self.explicit.get(gram, 0.0)
        return self.backoffs.get(gram[:-1], 1.0) * self.probability(gram[1:])

    def arpa(self, symbol: Callable[[str], str]) -> str:
        """The ARPA text, with each word written as `symbol(word)`."""
        orders: dict[int, list[str]] = defaultdict(list)
        for gram, probability in sorted({(START,): 1e-99, **self.explicit}.items()):
            words = " ".join(word if word in (START, END) else symbol(word) for word in gram)
            backoff = f"\t{math.log10(self.backoffs[gram]):.6f}" if gram in self.backoffs else ""
            orders[len(gram)].append(f"{math.log10(probability):.6f}\t{words}{backoff}\n")
        counts = "".join(f"ngram {order}={len(orders[order])}\n" for order in sorted(orders))
        body = "".join(f"\n\\{order}-grams:\n" + "".join(orders[order]) for order in sorted(orders))
        return f"\\data\\\n{counts}{body}\n\\end\\\n"


def _normalised(explicit: dict[Gram, float]) -> LanguageModel:
    """The model with these n-grams, and the back-off weights that make each history add up to 1."""
    model = LanguageModel(explicit, {})
    following: dict[Gram, list[Gram]] = defaultdict(list)
    for gram in sorted(explicit):
        following[gram[:-1]].append(gram)
    following.pop((), None)
    for history in sorted(following, key=len):
        left = 1 - sum(explicit[gram] for gram in following[history])
        lower_left = 1 - sum(model.probability(gram[1:]) for gram in following[history])
        model.backoffs[history] = max(left, FLOOR) / lower_left if lower_left > FLOOR else FLOOR
    return model


def estimate_bigram(sentences: Iterable[Sequence[str]]) -> LanguageModel:
    """An interpolated Witten-Bell bigram, which unlike Kneser-Ney holds up when all read the same prompts."""
    counts = Counter(gram for sentence in sentences if sentence for gram in bigrams(sentence))
    tokens: Counter[str] = Counter()
    types: Counter[str] = Counter()
    unigrams: Counter[str] = Counter()
    for (history, word), count in counts.items():
        tokens[history] += count
        types[history] += 1
        unigrams[word] += count
    total = unigrams.total()
    explicit: dict[Gram, float] = {(word,): count / total for word, count in unigrams.items()}
    for (history, word), count in counts.items():
        smoothed = count + types[history] * explicit[word,]
        explicit[history, word] = smoothed / (tokens[history] + types[history])
    return _normalised(explicit)


def mix(first: LanguageModel, second: LanguageModel, weight: float) -> LanguageModel:
    """`weight` of the second model and the rest of the first, exactly so for each listed n-gram."""
    if not first.explicit or not second.explicit:
        return first if first.explicit else second
    mixed = {
        gram: (1 - weight) * first.probability(gram) + weight * second.probability(gram)
        for gram in first.explicit.keys() | second.explicit.keys()
    }
    unknown = {gram[0] for gram, probability in mixed.items() if len(gram) == 1 and not probability}
    return without(LanguageModel(mixed, {}), unknown)


def without(model: LanguageModel, words: set[str]) -> LanguageModel:
    return _normalised({gram: value for gram, value in model.explicit.items() if words.isdisjoint(gram)})


def _as_written(path: Path) -> LanguageModel:
    """What lies between the lines \\data\\ and \\end\\. Any other text is comment, as it is to arpa2fst."""
    model, order = LanguageModel({}, {}), 0
    lines = itertools.dropwhile(lambda it: it[1].strip() != "\\data\\", legible_lines(path))
    for number, line in lines:
        if (fields := line.split()) == ["\\end\\"]:
            list(lines)  # illegible lines are reported at the file's end
            return model
        try:
            if fields and fields[0].startswith("\\"):
                order = int(fields[0][1:-7]) if fields[0].endswith("-grams:") else 0
            elif fields and order:
                logs = [float(field) for field in (fields[0], *fields[order + 1 :])]
                if len(fields) - order not in (1, 2) or any(map(math.isnan, logs)):
                    raise ValueError(f"a log probability and {order} words belong here")
                gram = tuple(map(sys.intern, fields[1 : order + 1]))
                model.explicit[gram] = 10 ** min(logs[0], 0)  # rounding leaves some a little above 0
                if len(logs) > 1:
                    model.backoffs[gram] = 10 ** min(logs[1], 99)
        except ValueError as error:
            raise AccentError(f"{path} line {number}: not an ARPA language model: {error}") from None
    return LanguageModel({}, {})


def _pooled(written: LanguageModel, spellings: Sequence[Sequence[str]]) -> float:
    """The chance of any spelling of the last word, after any of the others, each as likely as it is."""
    joint = total = 0.0
    for history in itertools.product(*spellings[:-1]):
        steps = [history[: at + 1] for at, word in enumerate(history) if word.lower() != START]
        weight = max(math.prod(map(written.probability, steps)), 1e-200)
        joint += weight * sum(written.probability((*history, word)) for word in spellings[-1])
        total += weight
    return min(joint / total, 1.0)


def read_arpa(path: Path) -> LanguageModel:
    """An ARPA file of any order, plain or gzipped. N-grams with markup such as <unk> are left out."""
    written, normal, spellings = _as_written(path), {}, defaultdict(list)
    for word in sorted({word for gram in written.explicit for word in gram}):
        words = [word.lower()] if word.lower() in (START, END) else normalise(word)
        normal[word] = words[0] if len(words) == 1 else ""
        spellings[normal[word]].append(word)
    explicit: dict[Gram, float] = {}
    for spelled, probability in written.explicit.items():
        gram = tuple(normal[word] for word in spelled)
        if all(gram) and gram[-1] != START and gram not in explicit:
            if any(len(spellings[word]) > 1 for word in gram):
                probability = _pooled(written, [spellings[word] for word in gram])
            explicit[gram] = max(probability, 1e-99)
    if (END,) not in explicit:
        raise AccentError(
            f"{path} is not a whole ARPA language model: it needs a line \\data\\, {END} and a line \\end\\."
        )
    return _normalised(explicit)

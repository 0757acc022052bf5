"""Back-off language models: a smoothed bigram, a user's ARPA file, and mixtures of two."""

import gzip
import math
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

from accent.corpus.text import normalise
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


def read_arpa(path: Path) -> LanguageModel:
    """An ARPA file of any order, plain or gzipped. N-grams with markup such as <unk> are left out."""
    explicit: dict[Gram, float] = {}
    spelling = {START: START, END: END}
    order = number = 0
    ended = False
    try:
        with (gzip.open if path.suffix == ".gz" else open)(path, "rt", encoding="utf-8-sig") as file:
            for number, line in enumerate(file, 1):  # noqa: B007 (an error names the line)
                fields = line.split()
                if fields and fields[0].startswith("\\"):
                    order = int(fields[0][1:-7]) if fields[0].endswith("-grams:") else 0
                    ended = fields[0] == "\\end\\"
                elif fields and order:
                    if len(fields) - order not in (1, 2) or not float(fields[0]) <= 0:
                        raise ValueError(f"a log probability and {order} words belong here")
                    for word in fields[1 : order + 1]:
                        if word not in spelling:
                            words = normalise(word)
                            marker = word.lower() if word.lower() in (START, END) else ""
                            spelling[word] = words[0] if len(words) == 1 else marker
                    gram = tuple(spelling[word] for word in fields[1 : order + 1])
                    if all(gram) and gram[-1] != START:
                        explicit[gram] = max(explicit.get(gram, 1e-99), 10 ** float(fields[0]))
    except (ValueError, OSError, EOFError) as error:
        raise AccentError(f"{path} line {number}: not an ARPA language model in UTF-8: {error}") from None
    if not ended or (END,) not in explicit:
        raise AccentError(
            f"{path} is not a whole ARPA language model: it needs {END} and a last line \\end\\."
        )
    return _normalised(explicit)

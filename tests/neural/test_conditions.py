"""How the conditions treat a recogniser whose models are trained ahead, and may be refused."""

from types import SimpleNamespace

from accent.corpus.table import Table
from accent.recognition.conditions import Protocol
from accent.recognition.neural import RECOGNISER
from accent.recognition.trials import Trials, subjects_of


def test_a_refused_adapter_backs_off_and_says_why_and_none_is_for_one_gender_or_speaker():
    keys = [f"{accent}{gender}{fold}" for accent in "ab" for gender in "fm" for fold in "01"]
    columns = {name: [key[at] for key in keys] for at, name in enumerate(("accent", "gender"))}
    columns |= {"key": keys, "speaker_key": keys, "fold": [int(key[2]) for key in keys]}
    same = {"text": "yes", "seconds": 20.0, "test": True, "adapt": True, "group": ""}
    table = Table(columns | {name: [value] * len(keys) for name, value in same.items()})
    engine = SimpleNamespace(
        seconds=dict.fromkeys(keys, 20),
        least_seconds=10,
        adapt=set,
        decode=lambda requests: [],
        refusal=lambda weights: "it harms" if set(weights) == {"bf1", "bm1"} else "",
    )
    protocol = Protocol(None, ["ivector"], [], True, 0).of(RECOGNISER)
    conditions = {one.name: one for one in protocol.conditions(False)}
    assert list(conditions) == ["B0", "B2", "pooled", "mixed", "best"]
    trials = Trials(engine, table, "0", protocol).plan([conditions["B2"]], subjects_of(table, "0"), {})
    kept, refused = ({"af1", "am1"}, ""), (set(), "the baseline, since it harms")
    assert [(one.recipe.build(), one.outcome.backoff) for one in trials] == [kept, kept, refused, refused]

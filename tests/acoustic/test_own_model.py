import pytest

from accent.acoustic.own_model import take
from accent.errors import AccentError


@pytest.mark.parametrize(
    ("names", "kind"),
    [
        (["exp/tri/plp.conf"], "PLP"),
        (["exp/tri/conf/fbank_40.conf"], "filterbank"),
        (["conf/plp.conf"], "PLP"),
        (["exp/tri/plp.conf", "conf/mfcc.conf"], "PLP"),
    ],
)
def test_a_model_on_other_features_is_refused_by_name(tmp_path, names, kind):
    for name in [*names, "exp/tri/final.mdl", "exp/tri/tree", "exp/tri/phones.txt"]:
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).touch()
    with pytest.raises(AccentError, match=f"{names[0]} says that the model takes {kind} features"):
        take(tmp_path / "exp/tri", tmp_path / "taken", {}, None, 16000)

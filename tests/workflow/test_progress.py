import re

import pytest

from accent.paths import WORKFLOW
from accent.workflow.progress import Progress, expected_seconds
from accent.workflow.stages import RULES


def test_progress_is_weighed_by_work_and_learns_how_fast_the_machine_is():
    jobs = [("keep_rows", {"dataset": "corpus", "n": str(n)}) for n in range(20)]
    jobs += [("embed", {"batch": str(n)}) for n in range(4)]
    seconds, now = expected_seconds(jobs, {"corpus": 2.0}, {"corpus": 8}), [0.0]
    progress, states = Progress.of(jobs, seconds, lambda: now[0]), []
    for number, (job, expected) in enumerate(zip(jobs, seconds, strict=True)):
        progress.start(number, *job, [])
        now[0] += 3 * expected
        progress.finish(number)
        states.append((*progress.state(), 3 * sum(seconds) - now[0]))
    shares = [share for share, _, _ in states]
    assert shares == sorted(shares) and shares[19] < 0.03 and shares[-1] == pytest.approx(1)
    assert all(left == pytest.approx(truth, rel=0.01) for _, left, truth in states[20:])


def test_every_rule_has_a_stage():
    text = "".join(path.read_text() for path in WORKFLOW.glob("rules/*.smk"))
    assert set(RULES) == set(re.findall(r"(?m)^ *(?:use rule \w+ as|rule) (\w+)(?: with)?:", text))

"""How much of a run's work is done, and how long the rest will take."""

import time
from collections import Counter, defaultdict
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field

from accent.workflow.stages import stage_of

START_SECONDS = 0.5  # that any job takes
Job = tuple[str, Mapping[str, str]]  # its rule and wildcards


def _name(rule: str, wildcards: Mapping[str, str]) -> tuple[object, ...]:
    return rule, *sorted(wildcards.items())


def expected_seconds(
    jobs: Sequence[Job], hours: Mapping[str, float], shards: Mapping[str, int]
) -> list[float]:
    """`hours` and `shards` are by dataset."""
    batches = Counter(rule for rule, _ in {(rule, own["batch"]) for rule, own in jobs if "batch" in own})
    found = []
    for rule, own in jobs:
        dataset = own.get("dataset") or ("baseline" if rule == "train_baseline" else "corpus")
        parts = shards[dataset] if "shard" in own else batches[rule] if "batch" in own else 1
        found.append(START_SECONDS + stage_of(rule)[1] * hours[dataset] / parts)
    return found


def duration(seconds: float) -> str:
    if seconds < 55:
        return f"{max(5, 5 * round(seconds / 5))} s"
    return f"{round(seconds / 60)} min" if seconds < 5400 else f"{seconds / 3600:.1f} hours"


@dataclass
class Running:
    rule: str
    expected: float
    started: float
    logs: Sequence[str]


@dataclass
class Progress:
    waiting: dict[tuple[object, ...], float]  # the seconds that each job is expected to take
    clock: Callable[[], float] = time.monotonic
    running: dict[int, Running] = field(default_factory=dict)

    def __post_init__(self) -> None:
        self.began, self.shown = self.clock(), 0.0
        self.stages, self.begun = defaultdict[str, float](float), defaultdict[str, float](float)
        for name, seconds in self.waiting.items():
            self.stages[stage_of(str(name[0]))[0]] += seconds
        self.taken, self.expected = defaultdict[object, float](float), defaultdict[object, float](float)

    @classmethod
    def of(
        cls, jobs: Sequence[Job], seconds: Sequence[float], clock: Callable[[], float] = time.monotonic
    ) -> Progress:
        return cls({_name(*job): own for job, own in zip(jobs, seconds, strict=True)}, clock)

    def start(self, number: int, rule: str, wildcards: Mapping[str, str], logs: Sequence[str]) -> None:
        if (expected := self.waiting.pop(_name(rule, wildcards), None)) is not None:
            self.running[number] = Running(rule, expected, self.clock(), logs)
            self.begun[stage_of(rule)[0]] += expected

    def well_into(self, stage: str) -> bool:
        """Whether a fifth of the stage's work has begun. Its first jobs may run long before the rest."""
        return self.begun[stage] >= 0.2 * self.stages[stage]

    def finish(self, number: int) -> None:
        if job := self.running.pop(number, None):
            self.taken[job.rule] += self.clock() - job.started
            self.expected[job.rule] += job.expected

    def state(self) -> tuple[float, float | None]:
        """The share that is done, which never falls; and the seconds left, once there is any telling."""
        now, overall = self.clock(), (sum(self.taken.values()) + 10) / (sum(self.expected.values()) + 10)

        def corrected(rule: object, expected: float) -> float:
            return expected * (self.taken[rule] / self.expected[rule] if rule in self.expected else overall)

        jobs = [(corrected(job.rule, job.expected), now - job.started) for job in self.running.values()]
        done = sum(self.taken.values()) + sum(spent for _, spent in jobs)
        left = sum(corrected(name[0], own) for name, own in self.waiting.items())
        left += sum(max(whole - spent, spent / 5) for whole, spent in jobs)
        self.shown = max(self.shown, done / (done + left + 1e-9))
        return self.shown, left * (now - self.began) / done if now - self.began > 5 and done else None

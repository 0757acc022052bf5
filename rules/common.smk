# The plan, and the few names that every rule file uses.

import sys

from accent.config import validate
from accent.config_file import corpus_config
from accent.console import announce, conclude, plain_failures
from accent.errors import AccentError
from accent.files import digest, identity
from accent.lock import clear_dead_lock
from accent.plan import plan as make_plan, share_rows
from accent.rules import step_params


def refusing(function, *arguments):
    """Call something that may find fault with the config or the corpus, and stop on its message alone."""
    try:
        return function(*arguments)
    except (AccentError, OSError) as error:
        sys.exit(str(error))


config_file = refusing(corpus_config, workflow.config_settings.configfiles or workflow.configfiles)
settings = refusing(validate, config, config_file)
plan = refusing(make_plan, settings)
logger.addFilter(plain_failures)
LISTING = refusing(share_rows, plan, workflow.is_main_process and clear_dead_lock())

KALDI = "../envs/kaldi.yaml"  # the software that rules need beyond this package, which also installs it
RUN = "{params.python:q} -m accent.steps {params.step} {params.settings} {params.job} {log:q}"


wildcard_constraints:
    fold=plan.fold_pattern,
    dataset="corpus|cuts|baseline|native",
    shard=r"\d+",


def step(name, /, **values):
    """The params of a rule that runs a function in `accent/steps`."""
    return step_params(name, {"kaldi_root": settings.kaldi_root, "listing": LISTING}, **values)


def table(dataset):
    """An utterance table as an input: which rows have good audio. `columns`, under the same name, adds the rest."""
    return f"work/data/{dataset}/kept-{plan.datasets[dataset].digest([])}.json"


def columns(dataset, *names):
    """The columns that a step may read beside `key`. It reruns when they or the audio change."""
    return {"columns": names, "digest": plan.datasets[dataset].digest(names)}


def sharded(dataset, name):
    """A file of each shard of a dataset, in key order."""
    return [f"work/data/{dataset}/{shard}/{name}" for shard in plan.datasets[dataset].shards]


def hours(dataset):
    """The dataset's length, by which jobs' run times scale."""
    return round(plan.datasets[dataset].rows["seconds"].sum() / 3600)


def watched(*paths):
    """A setting that reruns a step when these files of the user's change."""
    return digest([identity(path) for path in paths if path])


def asr_shards(name):
    """A file that recognition makes for each shard of the accented corpus."""
    return [f"work/asr/corpus/{shard}/{name}" for shard in plan.datasets["corpus"].shards]


def score_tables(family):
    """A family's scores in each test fold, if it runs."""
    return (
        expand("work/{family}/{fold}/scores.npz", family=family, fold=plan.folds)
        if family in plan.systems
        else []
    )

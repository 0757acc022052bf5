# Accent identification and accent-adapted recognition. See README.md.

from snakemake.utils import min_version

from accent.workflow import hooks, internals, targets
from accent.workflow.calls import KALDI, RUN

min_version("9.27")

# The demo's config must not leak into a user's.
if "corpus" not in config and not internals.given_configs(workflow):

    configfile: workflow.source_path("config.yaml")


plan = hooks.read_plan(workflow, config)


wildcard_constraints:
    fold="|".join([*plan.folds, "all"]),
    dataset="|".join(plan.datasets),
    view="|".join(plan.datasets.keys() - plan.loaded.keys()) or "none",
    plug_in="|".join(plan.records),
    shard=r"\d+",
    batch=r"\d+",
    size=r"\d+",
    dim=r"\d+",


include: "rules/corpus.smk"
include: "rules/identification.smk"
include: "rules/controls.smk"
include: "rules/results.smk"


for path in plan.rule_files:

    include: path


hooks.finish_plan(workflow, plan)


# All that the config allows.
rule all:
    default_target: True
    input:
        targets.checked(plan),
        targets.results(plan),


rule check:
    """Read every corpus and list its bad rows."""
    input:
        targets.checked(plan),


rule ivectors:
    """Everything up to the i-vector archives."""
    input:
        targets.checked(plan),
        plan.offered("vectors"),


rule identify:
    """How well the accents can be told apart."""
    input:
        targets.checked(plan),
        targets.identified(plan),


rule recognise:
    """Word error under every condition."""
    input:
        targets.checked(plan),
        targets.recognised(plan),
        targets.DESCRIBED,


rule model:
    """The saved model, trained on all speakers, and its vectors of them."""
    input:
        targets.checked(plan),
        targets.MODEL,
        [targets.VECTORS] * bool(plan.exported),
        targets.DESCRIBED,


onstart:
    hooks.start(workflow, plan)


onsuccess:
    hooks.conclude(workflow)

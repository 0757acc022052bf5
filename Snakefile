# Accent identification and accent-adapted recognition. See README.md.

from snakemake.utils import min_version

min_version("9.27")

# The demo's config must not leak into a user's.
if "corpus" not in config and not workflow.config_settings.configfiles:

    configfile: workflow.source_path("config.yaml")


include: "rules/common.smk"
include: "rules/corpus.smk"
include: "rules/ivector.smk"
include: "rules/baseline.smk"
include: "rules/adaptation.smk"
include: "rules/backends.smk"
include: "rules/phonotactic.smk"
include: "rules/aligned.smk"
include: "rules/encoder.smk"
include: "rules/fusion.smk"
include: "rules/controls.smk"
include: "rules/results.smk"
include: "rules/recognition.smk"
include: "rules/report.smk"
include: "rules/model.smk"


# All that the config allows.
rule all:
    default_target: True
    input:
        CHECKED,
        IDENTIFIED,
        RECOGNISED,
        REPORTED,
        rules.save_model.output,


rule check:
    """Read every corpus and list its bad rows."""
    input:
        CHECKED,


rule ivectors:
    """Everything up to the i-vector archives."""
    input:
        CHECKED,
        IVECTORS,


rule identify:
    """How well the accents can be told apart."""
    input:
        CHECKED,
        IDENTIFIED,


rule recognise:
    """Word error under every condition."""
    input:
        CHECKED,
        RECOGNISED,
        DESCRIBED,


rule model:
    """The saved model, trained on all speakers."""
    input:
        CHECKED,
        rules.save_model.output,
        DESCRIBED,


onstart:
    pending = [job.wildcards for job in workflow.dag.needrun_jobs() if job.name == "train_extractor"]
    announce(pending and grid.advice([(int(job.size), int(job.dim)) for job in pending]))


onsuccess:
    conclude(path for job in workflow.dag.jobs for path in job.output)

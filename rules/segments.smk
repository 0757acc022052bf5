# The phones of speech that is aligned with its transcript.

from accent.acoustic import BASELINE, CONTEXT_FREE
from accent.identification import aligned


rule measure_segments:
    """Measure the spectrum and duration of every aligned phone, and which phones it sounds like."""
    input:
        table=lambda w: plan.table(w.dataset),
        baseline=BASELINE,
        context_free=CONTEXT_FREE,
        features="work/data/{dataset}/{shard}/mfcc.ark",
        alignments="work/asr/{dataset}/{shard}/ali.ark",
    output:
        segments="work/data/{dataset}/{shard}/segments.npz",
    log:
        "logs/measure_segments/{dataset}-{shard}.log",
    conda:
        KALDI
    resources:
        mem_mb=plan.table_mb + 200 * plan.shard_hours,
        runtime=20 * plan.shard_hours,
    params:
        **plan.step("segments.measure", table=lambda w: plan.columns(w.dataset, "text")),
    shell:
        RUN


rule describe_accents:
    """List the phones and words that set each accent apart."""
    input:
        **aligned.prepared(plan).files,
        table=plan.table(),
        cleared=plan.cleared,
    output:
        distinctive="results/distinctive.tsv",
    log:
        "logs/describe_accents.log",
    conda:
        KALDI
    resources:
        mem_mb=aligned.prepared(plan).mem_mb,
        runtime=10,
    params:
        **plan.step("segments.describe", table=plan.columns(plan.identified, "speaker_key", "accent")),
    shell:
        RUN

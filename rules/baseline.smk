# The baseline recogniser, which recognition and the families that need one share.

from accent.acoustic import BASELINE, CONTEXT_FREE

asr = plan.settings.asr
own_model = asr.baseline.model
pronunciations = {
    "dictionaries": asr.lexicon.files,
    "voice": None if asr.lexicon.path else asr.lexicon.voice,
    "language": plan.language,
    "files": plan.watched(own_model, own_model and own_model.parent.parent / "conf", *asr.lexicon.files),
}


rule recogniser_features:
    """Compute normalised MFCCs 0 to 12, or those of the user's own model."""
    input:
        waves="work/data/{dataset}/{shard}/wav.ark",
        baseline=BASELINE if own_model else [],
    output:
        features="work/data/{dataset}/{shard}/mfcc.ark",
    log:
        "logs/recogniser_features/{dataset}-{shard}.log",
    wildcard_constraints:
        dataset="|".join(name for name in plan.datasets if name != "baseline"),
    conda:
        KALDI
    resources:
        mem_mb=1000,
        runtime=10 * plan.shard_hours,
    params:
        **plan.step("baseline.features", rate=plan.rate, scale_variance=asr.baseline.scale_variance),
    shell:
        RUN


# Only the training reads these.
use rule recogniser_features as baseline_features with:
    output:
        features=temp("work/data/{dataset}/{shard}/mfcc.ark"),
    wildcard_constraints:
        dataset="baseline",


if own_model:

    rule take_baseline:
        """Check the user's own Kaldi model, and grow its regression tree."""
        input:
            plan.records_began,
        output:
            baseline=directory(BASELINE),
        log:
            "logs/take_baseline.log",
        conda:
            KALDI
        resources:
            mem_mb=1000,
            runtime=10,
        params:
            **plan.step("baseline.take_own", source=own_model, rate=plan.rate, **pronunciations),
        shell:
            RUN

else:

    rule train_baseline:
        """Train monophones, then tree-tied triphones, on the baseline corpus."""
        input:
            table=plan.table("baseline"),
            features=plan.files("baseline", "mfcc.ark"),
        output:
            baseline=directory(BASELINE),
        log:
            "logs/train_baseline.log",
        conda:
            KALDI
        threads: 8
        resources:
            mem_mb=lambda wildcards, threads: 900 + 300 * threads + 20 * plan.hours("baseline"),
            runtime=10 + 2 * plan.hours("baseline"),
        params:
            **plan.step(
                "baseline.train",
                table=plan.columns("baseline", "text"),
                rate=plan.rate,
                scale_variance=asr.baseline.scale_variance,
                size=[asr.baseline.states, asr.baseline.gaussians_per_state],
                **pronunciations,
            ),
        shell:
            RUN


rule drop_contexts:
    """Merge the baseline's Gaussians over contexts, into a few for each state of each phone."""
    input:
        baseline=BASELINE,
    output:
        context_free=CONTEXT_FREE,
    log:
        "logs/drop_contexts.log",
    conda:
        KALDI
    resources:
        mem_mb=1000,
        runtime=5,
    params:
        **plan.step("baseline.drop_contexts"),
    shell:
        RUN


rule align_corpus:
    """Align every transcribed row with the baseline, and sum each speaker's statistics on the adapt rows."""
    input:
        table=lambda w: plan.table(w.dataset),
        features="work/data/{dataset}/{shard}/mfcc.ark",
        baseline=BASELINE,
    output:
        alignments="work/asr/{dataset}/{shard}/ali.ark",
        counts="work/asr/{dataset}/{shard}/counts.npz",
    log:
        "logs/align_corpus/{dataset}-{shard}.log",
    conda:
        KALDI
    resources:
        mem_mb=plan.table_mb + 500 + 200 * plan.shard_hours,
        runtime=20 * plan.shard_hours,
    params:
        **plan.step(
            "baseline.align_shard",
            table=lambda w: plan.columns(w.dataset, "shard", "speaker_key", "text", "adapt"),
        ),
    shell:
        RUN

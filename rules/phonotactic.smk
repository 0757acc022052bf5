# The phones that several recognisers hear.

from accent.acoustic import BASELINE, CONTEXT_FREE
from accent.identification import phonotactic

phone_batches = plan.batches("mfcc.ark", phonotactic.SHARDS_A_JOB)


rule adapt_phone_recognisers:
    """Estimate a fold's phone bigram, and adapt recognisers to the accents, also without each inner fold."""
    input:
        **plan.heard_inputs(),
        corpus=plan.table("corpus"),
        baseline=BASELINE,
        context_free=CONTEXT_FREE,
        counts=plan.files("corpus", "counts.npz", "asr"),
        alignments=plan.files("corpus", "ali.ark", "asr"),
    output:
        recognisers=directory("work/phonotactic/{fold}/recognisers"),
    log:
        "logs/adapt_phone_recognisers/{fold}.log",
    conda:
        KALDI
    resources:
        mem_mb=900 + 120 * plan.hours(),
        runtime=5 + len(plan.accents) // 5,
    params:
        **plan.step(
            "phones.adapt",
            **plan.heard_columns(),
            corpus=plan.columns("corpus", "speaker_key", "accent", "fold", "adapt"),
            min_frames=plan.settings.asr.adaptation.min_frames,
            most=plan.settings.phonotactic.recognisers,
        ),
    shell:
        RUN


rule recognise_phones:
    """Decode a batch of shards with every recogniser that never heard the speaker."""
    input:
        baseline=BASELINE,
        context_free=CONTEXT_FREE,
        recognisers="work/phonotactic/{fold}/recognisers",
        features=lambda w: phone_batches[w.batch],
    output:
        phones="work/phonotactic/{fold}/phones/{batch}.npz",
    log:
        "logs/recognise_phones/{fold}-{batch}.log",
    conda:
        KALDI
    resources:
        mem_mb=700 + 10 * len(plan.accents),
        runtime=(5 + len(plan.accents)) * plan.shard_hours,
    params:
        **plan.step("phones.decode"),
    shell:
        RUN

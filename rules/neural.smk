# Whisper, and its adapters.

from pathlib import Path

from accent.recognition import neural

ADAPTING = {
    "table": plan.columns(
        plan.recognised, *"speaker_key group accent gender fold adapt text seconds".split()
    ),
    "language": neural.language(plan),
    "rules": [plan.settings.scoring.normaliser, plan.language],
    "seed": plan.settings.seed,
}
CACHED = neural.cached_keys(plan)


rule fetch_whisper:
    """Copy Whisper, so that later jobs and the saved model need no network."""
    input:
        passed=plan.passed("corpus"),
    output:
        whisper=directory(neural.WHISPER),
    log:
        "logs/fetch_whisper.log",
    conda:
        KALDI
    resources:
        mem_mb=neural.MEM_MB,
        runtime=30,
    params:
        **plan.step(
            "neural.fetch",
            source=plan.settings.asr.neural.model,
            files=plan.watched(Path(plan.settings.asr.neural.model)),
        ),
    shell:
        RUN


rule cache_whisper:
    """Run the half of the encoder that no adapter changes, and decode unadapted, once for all folds."""
    input:
        whisper=neural.WHISPER,
        waves=f"work/data/{plan.recognised}/{{shard}}/wav.ark",
    output:
        cache=directory("work/neural/cache/{shard}"),
    log:
        "logs/cache_whisper/{shard}.log",
    conda:
        KALDI
    threads: 2 if len(CACHED) == 1 else 1
    resources:
        mem_mb=neural.MEM_MB,
        runtime=120 * plan.shard_hours,
    params:
        **plan.step(
            "neural.cache", keys=lambda w: CACHED[w.shard], language=neural.language(plan), rate=plan.rate
        ),
    shell:
        RUN


rule train_adapters:
    """Train the adapter of everyone, or those of the accents, and check each on held-out speech."""
    input:
        table=plan.table(plan.recognised),
        whisper=neural.WHISPER,
        caches=neural.caches(plan),
    output:
        adapters=directory("work/neural/{fold}/{whose}"),
    log:
        "logs/train_adapters/{fold}-{whose}.log",
    wildcard_constraints:
        whose="everyone|accents",
    conda:
        KALDI
    threads: lambda w: 2 if w.whose == "everyone" else 6
    resources:
        mem_mb=lambda w, threads: neural.MEM_MB + 700 * threads,
        runtime=60 + 30 * plan.hours(),
    params:
        **plan.step("neural.train", accents=plan.accents, **ADAPTING),
    shell:
        RUN


rule choose_adapters:
    """Train accents' adapters on top of everyone's, and keep the mixture that wins on held-out speech."""
    input:
        table=plan.table(plan.recognised),
        identified=plan.table(),
        scores=plan.fused_scores(plan.identified),
        whisper=neural.WHISPER,
        caches=neural.caches(plan),
        pooled="work/neural/{fold}/everyone",
    output:
        best=directory("work/neural/{fold}/best"),
    log:
        "logs/choose_adapters/{fold}.log",
    conda:
        KALDI
    threads: 2
    resources:
        mem_mb=neural.MEM_MB + 1400,
        runtime=60 + 30 * plan.hours(),
    params:
        **plan.step(
            "neural.choose", identified=plan.columns(plan.identified, "speaker_key", "seconds"), **ADAPTING
        ),
    shell:
        RUN

# From the corpora's own files to 16-bit audio and checked utterance tables.

from pathlib import Path

from accent.corpus.checks import PLANNING_ONLY

LOADED = [name for name in plan.datasets if name != "cuts"]
SYNTHETIC = [name for name in LOADED if plan.datasets[name].synthetic]
# Once a dataset's audio has passed the check, no rule leads to its table. So the check comes before any
# training, and yet a change to one corpus, or to a label, retrains nothing through it.
UNCHECKED = [name for name in LOADED if not Path(table(name)).exists()]
LISTING_MB = (
    300 + sum(len(plan.datasets[name].rows) + len(plan.datasets[name].left_out) for name in LOADED) // 200
)
CHECKED = ["results/rejected.tsv", *expand("work/data/{dataset}/utterances.json", dataset=plan.datasets)]
TABLE_COLUMNS = [name for name in plan.datasets["corpus"].rows.columns if name not in PLANNING_ONLY]
SHARD_AUDIO = lambda wildcards: plan.datasets[wildcards.dataset].audio[wildcards.shard]


rule convert_audio:
    """Decode a shard's recordings, once each, to dithered 16-bit mono at the experiment's rate."""
    output:
        waves="work/data/{dataset}/{shard}/wav.ark",
        found="work/data/{dataset}/{shard}/found.json",
    log:
        "logs/convert_audio/{dataset}-{shard}.log",
    wildcard_constraints:
        dataset="|".join(name for name in LOADED if name not in SYNTHETIC) or "none",
    conda:
        KALDI
    threads: 1
    resources:
        mem_mb=lambda wildcards: LISTING_MB + plan.datasets[wildcards.dataset].audio_mb(wildcards.shard),
        runtime=lambda wildcards: 5 + int(plan.datasets[wildcards.dataset].seconds(wildcards.shard) / 1800),
    params:
        **step("audio.convert", rate=plan.rate, audio=SHARD_AUDIO),
    shell:
        RUN


use rule convert_audio as synthesise_demo with:
    log:
        "logs/synthesise_demo/{dataset}-{shard}.log",
    wildcard_constraints:
        dataset="|".join(SYNTHETIC) or "none",
    params:
        **step("demo.synthesise", rate=plan.rate, audio=SHARD_AUDIO),


rule check_rows:
    """List every bad row of every corpus at once, and stop unless the config says to skip them."""
    input:
        found=[path for name in LOADED for path in sharded(name, "found.json")],
    output:
        rejected="results/rejected.tsv",
    log:
        "logs/check_rows.log",
    priority: 1
    conda:
        KALDI
    threads: 1
    resources:
        mem_mb=LISTING_MB,
        runtime=10,
    params:
        **step("corpus.check", datasets=LOADED, rate=plan.rate, listed=LISTING.name),
    shell:
        RUN


rule keep_rows:
    """Record which of a dataset's rows have good audio, and how long they are."""
    input:
        found=lambda wildcards: sharded(wildcards.dataset, "found.json"),
        checked=rules.check_rows.output.rejected,
    output:
        kept="work/data/{dataset}/kept-{audio}.json",
    log:
        "logs/keep_rows/{dataset}-{audio}.log",
    wildcard_constraints:
        dataset="|".join(UNCHECKED) or "none",
    conda:
        KALDI
    threads: 1
    resources:
        mem_mb=LISTING_MB,
        runtime=10,
    params:
        **step("corpus.keep", rate=plan.rate),
    shell:
        RUN


rule write_table:
    """Write out the utterance table, which tells users whose each key in an archive is."""
    input:
        table=lambda wildcards: table(wildcards.dataset),
    output:
        written="work/data/{dataset}/utterances.json",
    log:
        "logs/write_table/{dataset}.log",
    conda:
        KALDI
    threads: 1
    resources:
        mem_mb=LISTING_MB,
        runtime=10,
    params:
        **step("corpus.write_table", table=lambda wildcards: columns(wildcards.dataset, *TABLE_COLUMNS)),
    shell:
        RUN


rule cut_audio:
    """Cut a shard's long rows at pauses, and join each speaker's short ones."""
    input:
        table=table("corpus"),
        source="work/data/corpus/{shard}/wav.ark",
    output:
        waves="work/data/cuts/{shard}/wav.ark",
        found="work/data/cuts/{shard}/found.json",
    log:
        "logs/cut_audio/{shard}.log",
    conda:
        KALDI
    threads: 1
    resources:
        mem_mb=lambda wildcards: LISTING_MB + int(plan.datasets["corpus"].seconds(wildcards.shard) / 4),
        runtime=10,
    params:
        **step(
            "cuts.cut",
            table=columns("corpus", "speaker_key", "shard", "id", "part", "seconds"),
            chunk=settings.chunk_seconds,
            rate=plan.rate,
        ),
    shell:
        RUN


rule keep_cuts:
    """Record the pieces, and the rows that they come from."""
    input:
        found=expand(rules.cut_audio.output.found, shard=plan.datasets["corpus"].shards),
    output:
        kept="work/data/cuts/kept-{audio}.json",
    log:
        "logs/keep_rows/cuts-{audio}.log",
    conda:
        KALDI
    threads: 1
    resources:
        mem_mb=LISTING_MB,
        runtime=10,
    params:
        **step("cuts.keep"),
    shell:
        RUN

# From the corpora's own files to 16-bit audio and checked utterance tables.

from accent.corpus.planning import planning_settings

LOADED = [name for name in plan.datasets if name != "cuts"]
SYNTHETIC = [name for name in LOADED if plan.datasets[name].synthetic]
LISTED = {name: plan.datasets[name].whole_digest() for name in LOADED}
LISTING_MB = (
    300 + sum(len(plan.datasets[name].rows) + len(plan.datasets[name].left_out) for name in LOADED) // 200
)
CHECKED = ["results/rejected.tsv", *expand("work/data/{dataset}/utterances.json", dataset=plan.datasets)]
SHARD_AUDIO = lambda wildcards: plan.datasets[wildcards.dataset].audio[wildcards.shard]


rule list_rows:
    """Write down the rows that the loaders give, with their keys, folds and shards."""
    output:
        rows=expand("work/data/{dataset}/rows.json", dataset=LOADED),
        left_out="work/data/left_out.json",
    log:
        "logs/list_rows.log",
    threads: 1
    resources:
        mem_mb=LISTING_MB,
        runtime=10,
    params:
        **step("corpus.list_rows", config=planning_settings(settings), listed=LISTED),
    shell:
        RUN


rule convert_audio:
    """Decode a shard's recordings, once each, to dithered 16-bit mono at the experiment's rate."""
    input:
        rows=ancient("work/data/{dataset}/rows.json"),
    output:
        waves="work/data/{dataset}/{shard}/wav.ark",
        found="work/data/{dataset}/{shard}/found.json",
    log:
        "logs/convert_audio/{dataset}-{shard}.log",
    wildcard_constraints:
        dataset="|".join(name for name in LOADED if name not in SYNTHETIC) or "none",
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
        rows=rules.list_rows.output.rows,
        left_out=rules.list_rows.output.left_out,
        found=[path for name in LOADED for path in sharded(name, "found.json")],
    output:
        rejected="results/rejected.tsv",
    log:
        "logs/check_rows.log",
    threads: 1
    resources:
        mem_mb=LISTING_MB,
        runtime=10,
    params:
        **step("corpus.check", rate=plan.rate),
    shell:
        RUN


# A job apart from the check, whose failure would otherwise delete the table and so retrain everything.
rule make_table:
    """Write the utterance table of a dataset's good rows."""
    input:
        rows="work/data/{dataset}/rows.json",
        found=lambda wildcards: sharded(wildcards.dataset, "found.json"),
        checked=rules.check_rows.output.rejected,
    output:
        table="work/data/{dataset}/utterances.json",
    log:
        "logs/make_table/{dataset}.log",
    wildcard_constraints:
        dataset="|".join(LOADED),
    threads: 1
    resources:
        mem_mb=LISTING_MB,
        runtime=10,
    params:
        **step("corpus.make_table", rate=plan.rate),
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


rule make_cuts_table:
    """Write the utterance table of the pieces."""
    input:
        corpus="work/data/corpus/utterances.json",
        found=expand(rules.cut_audio.output.found, shard=plan.datasets["corpus"].shards),
    output:
        table="work/data/cuts/utterances.json",
    log:
        "logs/make_table/cuts.log",
    threads: 1
    resources:
        mem_mb=LISTING_MB,
        runtime=10,
    params:
        **step("cuts.make_table"),
    shell:
        RUN

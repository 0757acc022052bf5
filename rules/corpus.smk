# From the corpora's own files to 16-bit audio, checked utterance tables, and views of them.

from pathlib import Path

from accent.corpus.checks import PLANNING_ONLY


rule convert_audio:
    """Decode a shard's recordings, once each, to dithered 16-bit mono at the experiment's rate."""
    input:
        plan.records_began,
    output:
        waves="work/data/{dataset}/{shard}/wav.ark",
        found="work/data/{dataset}/{shard}/found.json",
    log:
        "logs/convert_audio/{dataset}-{shard}.log",
    wildcard_constraints:
        dataset=plan.loaded_where(lambda name: not plan.datasets[name].synthetic and name != "baseline"),
    conda:
        KALDI
    resources:
        mem_mb=lambda w: plan.table_mb + plan.datasets[w.dataset].audio_mb(w.shard),
        runtime=lambda w: 5 + int(plan.datasets[w.dataset].seconds(w.shard) / 1800),
    params:
        **plan.step("corpus.convert", rate=plan.rate, audio=lambda w: plan.datasets[w.dataset].audio[w.shard]),
    shell:
        RUN


# Only its features are read again.
use rule convert_audio as convert_baseline with:
    output:
        waves=temp("work/data/{dataset}/{shard}/wav.ark"),
        found="work/data/{dataset}/{shard}/found.json",
    wildcard_constraints:
        dataset=plan.loaded_where(lambda name: not plan.datasets[name].synthetic and name == "baseline"),


use rule convert_audio as synthesise_demo with:
    log:
        "logs/synthesise_demo/{dataset}-{shard}.log",
    wildcard_constraints:
        dataset=plan.loaded_where(lambda name: plan.datasets[name].synthetic),
    params:
        **plan.step(
            "corpus.synthesise", rate=plan.rate, audio=lambda w: plan.datasets[w.dataset].audio[w.shard]
        ),


rule set_aside_results:
    """Move away the results of any other config, corpus or code. Every rule that writes a result follows."""
    input:
        found=[plan.files(name, "found.json") for name in plan.loaded],
    output:
        "results/.made/run-{run,[0-9a-f]+}",
    log:
        "logs/set_aside_results/{run}.log",
    priority: 1
    localrule: True
    conda:
        KALDI
    resources:
        mem_mb=plan.table_mb,
        runtime=10,
    params:
        **plan.step("editions.begin"),
    shell:
        RUN


rule check_rows:
    """List every bad row of every corpus at once, and stop unless the config says to skip them."""
    input:
        found=[plan.files(name, "found.json") for name in plan.loaded],
        cleared=plan.cleared,
    output:
        rejected=targets.REJECTED,
    log:
        "logs/check_rows.log",
    priority: 1
    conda:
        KALDI
    resources:
        mem_mb=plan.table_mb,
        runtime=10,
    params:
        **plan.step("corpus.check", datasets=list(plan.loaded), rate=plan.rate, listed=plan.listing.name),
    shell:
        RUN


rule pass_check:
    """Put the check before any training. Once this file is there no rule leads to it, so that a change to
    another corpus, or to a label, retrains nothing through the check."""
    input:
        targets.REJECTED,
    output:
        touch("work/data/{dataset}/passed-{audio}"),
    wildcard_constraints:
        dataset=plan.loaded_where(lambda name: not Path(plan.passed(name)).exists()),
    localrule: True


rule keep_rows:
    """Record which of a dataset's rows have good audio, and how long they are."""
    input:
        found=lambda w: plan.files(w.dataset, "found.json"),
        passed=lambda w: plan.passed(w.dataset),
    output:
        kept="work/data/{dataset}/kept.json",
    log:
        "logs/keep_rows/{dataset}.log",
    wildcard_constraints:
        dataset="|".join(plan.loaded),
    conda:
        KALDI
    resources:
        mem_mb=plan.table_mb,
        runtime=10,
    params:
        **plan.step("corpus.keep", rate=plan.rate, rows=lambda w: plan.columns(w.dataset)),
    shell:
        RUN


rule write_table:
    """Write out the utterance table, which tells users whose each key in an archive is."""
    input:
        table=lambda w: plan.table(w.dataset),
    output:
        written="work/data/{dataset}/utterances.json",
    log:
        "logs/write_table/{dataset}.log",
    conda:
        KALDI
    resources:
        mem_mb=plan.table_mb,
        runtime=10,
    params:
        **plan.step(
            "corpus.write_table",
            table=lambda w: plan.columns(
                w.dataset,
                *(name for name in plan.datasets[w.dataset].rows.names if name not in PLANNING_ONLY),
            ),
        ),
    shell:
        RUN


rule cut_audio:
    """Cut a shard's long rows at pauses, and join each speaker's short ones."""
    input:
        table=plan.table("corpus"),
        source="work/data/corpus/{shard}/wav.ark",
    output:
        waves="work/data/cuts/{shard}/wav.ark",
        found="work/data/cuts/{shard}/found.json",
    log:
        "logs/cut_audio/{shard}.log",
    conda:
        KALDI
    resources:
        mem_mb=lambda w: plan.table_mb + int(plan.datasets["corpus"].seconds(w.shard) / 4),
        runtime=10 * plan.shard_hours,
    params:
        **plan.step(
            "corpus.cut",
            table=plan.columns("corpus", "speaker_key", "shard", "id", "part", "seconds"),
            chunk=plan.settings.chunk_seconds,
            rate=plan.rate,
        ),
    shell:
        RUN


rule find_speech:
    """Find where each row of a shard holds speech."""
    input:
        waves="work/data/{dataset}/{shard}/wav.ark",
    output:
        spans="work/data/{dataset}/{shard}/spans.json",
    log:
        "logs/find_speech/{dataset}-{shard}.log",
    conda:
        KALDI
    resources:
        mem_mb=1000,
        runtime=10 * plan.shard_hours,
    params:
        **plan.step("corpus.find_speech", rate=plan.rate),
    shell:
        RUN


rule cut_clips:
    """Take clips of 1 to 30 seconds from a shard's speakers."""
    input:
        table=plan.table(),
        source=f"work/data/{plan.identified}/{{shard}}/wav.ark",
        spans=f"work/data/{plan.identified}/{{shard}}/spans.json",
    output:
        waves="work/data/clips/{shard}/wav.ark",
        found="work/data/clips/{shard}/found.json",
    log:
        "logs/cut_clips/{shard}.log",
    conda:
        KALDI
    resources:
        mem_mb=lambda w: plan.table_mb + int(plan.datasets["corpus"].seconds(w.shard) / 20),
        runtime=10,
    params:
        **plan.step(
            "corpus.cut_clips",
            table=plan.columns(plan.identified, "speaker_key", "parents", "train", "test"),
            speakers=lambda w: plan.speakers("clips", w.shard),
            rate=plan.rate,
            seed=plan.settings.seed,
        ),
    shell:
        RUN


rule keep_view:
    """Record a view's pieces, and the rows that they come from."""
    input:
        found=lambda w: plan.files(w.view, "found.json"),
    output:
        kept="work/data/{view}/kept.json",
    log:
        "logs/keep_view/{view}.log",
    conda:
        KALDI
    resources:
        mem_mb=plan.table_mb,
        runtime=10,
    params:
        **plan.step("corpus.keep_view"),
    shell:
        RUN


rule part_passages:
    """Cut each passage that speakers share at a sentence end, into a side that is scored and one that adapts."""
    input:
        **plan.alignment("{shard}"),
        table=plan.table("corpus"),
        source="work/data/corpus/{shard}/wav.ark",
    output:
        waves="work/data/sides/{shard}/wav.ark",
        found="work/data/sides/{shard}/found.json",
    log:
        "logs/part_passages/{shard}.log",
    conda:
        KALDI
    resources:
        mem_mb=plan.table_mb + 500,
        runtime=10 * plan.shard_hours,
    params:
        **plan.step(
            "baseline.cut_passages",
            table=plan.columns("corpus", "speaker_key", "shard", "text"),
            sides=plan.columns("sides"),
            rate=plan.rate,
        ),
    shell:
        RUN

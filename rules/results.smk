# The tables of accent identification, the report, and the saved model.

from accent.files import digest
from accent.paths import PACKAGE


rule describe_run:
    """Count the corpus, and record the settings and versions."""
    input:
        table=plan.table("corpus"),
        cleared=plan.cleared,
    output:
        corpus="results/corpus.tsv",
        about="results/about.json",
    log:
        "logs/describe_run.log",
    conda:
        KALDI
    resources:
        mem_mb=plan.table_mb,
        runtime=5,
    params:
        **plan.step(
            "results.describe",
            table=plan.columns("corpus", "speaker_key", "accent", "gender", "seconds"),
            config=plan.settings.model_dump(mode="json", exclude_none=True),
            versions=plan.versions,
            notes=plan.notes,
            synthetic=plan.datasets["corpus"].synthetic,
            rate=plan.rate,
        ),
    shell:
        RUN


rule tabulate_accuracy:
    """Pool the folds' test rows: accuracy with intervals, paired tests and confusions."""
    input:
        table=plan.table(),
        fused=expand("work/fusion/{fold}/scores.npz", fold=plan.folds),
        families=expand("work/{family}/{fold}/scores.npz", family=sorted(plan.families), fold=plan.folds),
        others=["work/controls/silence.npz", *plan.offered("scores")],
        cleared=plan.cleared,
    output:
        **targets.ACCURACY,
    log:
        "logs/tabulate_accuracy.log",
    conda:
        KALDI
    resources:
        mem_mb=max(plan.table_mb, *(one.mem_mb for one in plan.plug_ins)),
        runtime=5 + plan.size // 10_000,
    params:
        **plan.step(
            "results.tabulate",
            table=plan.labels("id", "speaker", "gender", "fold_name", "seconds"),
            seed=plan.settings.seed,
        ),
    shell:
        RUN


rule tabulate_seconds:
    """Accuracy against seconds of speech, over all folds."""
    input:
        answers=expand("work/controls/{fold}/seconds.json", fold=plan.folds),
        cleared=plan.cleared,
    output:
        seconds="results/seconds.tsv",
    log:
        "logs/tabulate_seconds.log",
    conda:
        KALDI
    resources:
        mem_mb=400,
        runtime=5,
    params:
        **plan.step("results.tabulate_seconds", seed=plan.settings.seed),
    shell:
        RUN


rule write_report:
    """One offline page of the results, with its figures as PDF and its tables as LaTeX."""
    input:
        results=[targets.REJECTED, *targets.identified(plan), *targets.recognised(plan)],
        points=plan.offered("points"),
        cleared=plan.cleared,
    output:
        page="results/report.html",
        figures=directory("results/figures"),
        tables=directory("results/tables"),
    log:
        "logs/write_report.log",
    conda:
        KALDI
    resources:
        mem_mb=plan.table_mb,
        runtime=10,
    params:
        **plan.step(
            "report.render",
            times="work/times",
            template=digest((PACKAGE / "report/page.html").read_text(encoding="utf-8")),
        ),
    shell:
        RUN


rule save_model:
    """Gather what the fold of all speakers has trained into one folder, with checksums."""
    input:
        table=plan.table(),
        folders=list(plan.saved_parts.values()),
        wer="results/wer.tsv" if plan.ranks_recognisers else [],
        cleared=plan.cleared,
    output:
        model=directory(targets.MODEL),
    log:
        "logs/save_model.log",
    conda:
        KALDI
    resources:
        mem_mb=plan.table_mb,
        runtime=20,
    params:
        **plan.step(
            "model.save",
            table=plan.columns(plan.identified, "train", "seconds"),
            parts=plan.saved_parts,
            recognisers=list(plan.saved_recognisers),
            rate=plan.rate,
            synthetic=plan.datasets["corpus"].synthetic,
            chunk=plan.settings.chunk_seconds,
        ),
    shell:
        RUN

# The report.

from accent.files import digest
from accent.paths import PACKAGE

REPORTED = ["results/report.html", "results/figures", "results/tables"]
PLOTTED = f"work/ivector/{plan.folds[0]}/{SIZES[-1]}/{DIMS[-1]}" if GRID else None


rule write_report:
    """One offline page of the results, with its figures as PDF and its tables as LaTeX."""
    input:
        table=table(plan.identified),
        results=["results/rejected.tsv", *IDENTIFIED, *RECOGNISED],
        ivectors=f"{PLOTTED}/ivectors.ark" if GRID else [],
        backends=f"{PLOTTED}/backends.npz" if GRID else [],
    output:
        page="results/report.html",
        figures=directory("results/figures"),
        tables=directory("results/tables"),
    log:
        "logs/write_report/all.log",
    conda:
        KALDI
    threads: 1
    resources:
        mem_mb=SCORES_MB,
        runtime=10,
    params:
        **step(
            "report.render",
            table=LABELS,
            fold=plan.folds[0],
            template=digest((PACKAGE / "report/page.html").read_text(encoding="utf-8")),
        ),
    shell:
        RUN

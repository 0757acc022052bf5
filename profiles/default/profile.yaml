rerun-incomplete: true
scheduler: greedy
# The same rate as Snakemake's default, whose one-second timer would hold up the end of every run.
max-jobs-per-timespan: 10/100ms

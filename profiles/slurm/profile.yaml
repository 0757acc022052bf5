# Each rule declares its threads, memory and minutes. The account and partition are the cluster's defaults
# unless --default-resources slurm_account=... slurm_partition=... names others.
executor: slurm
jobs: 100
rerun-incomplete: true
scheduler: greedy
logger: accent
latency-wait: 60
# Short jobs that follow one another share a submission.
groups:
  - convert_audio=shard
  - synthesise_demo=shard
  - ivector_features=shard
  - grow_codebook=ubm
  - train_ubm=ubm
  - tabulate_accuracy=tables
  - check_results=tables

executor: slurm
jobs: 100
rerun-incomplete: true
scheduler: greedy
latency-wait: 60
# Each rule declares its threads, memory and minutes. The account and partition are the cluster's defaults
# unless --default-resources slurm_account=... slurm_partition=... names others.

rerun-incomplete: true
scheduler: greedy
logger: accent

#!/usr/bin/env bash
# Installs what is missing, then runs Snakemake with these arguments: by default, the demo on all cores.
set -euo pipefail
root=$(cd "$(dirname "$0")" && pwd)
source "$root/envs/setup.sh"
set_up "$root" ""
exec python -m snakemake --cores all --snakefile "$root/Snakefile" --workflow-profile "$root/profiles/default" "$@"

#!/usr/bin/env bash
# Installs what is missing, then runs pytest with these arguments.
set -euo pipefail
cd "$(dirname "$0")"
source envs/setup.sh
set_up "$PWD" "[dev]"
exec python -m pytest --numprocesses 2 --dist loadgroup "$@"

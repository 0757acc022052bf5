# Sourced by run.sh and test.sh. Makes .venv, or refreshes it when the requirements have changed, and
# activates it. Kaldi installs itself on first use.
set_up() {
    local root=$1 extras=$2
    local stamp="$root/.venv/installed${extras//[^a-z]/-}"
    if ! cmp -s "$root/pyproject.toml" "$stamp"; then
        "${PYTHON:-python3}" -c 'import sys; sys.exit(sys.version_info < (3, 11) and "accent needs Python 3.11 or later: name one in PYTHON.")'
        if ! command -v cc >/dev/null; then
            "${PYTHON:-python3}" -c 'import sys; sys.exit(sys.version_info >= (3, 14) and "On Python 3.14 and later, pip must compile immutables, which Snakemake needs. Install a C compiler, or name Python 3.11 to 3.13 in PYTHON.")'
        fi
        echo "Installing into $root/.venv" >&2
        "${PYTHON:-python3}" -m venv "$root/.venv"
        (cd "$root" && .venv/bin/python -m pip install --quiet --editable ".$extras")
        cp "$root/pyproject.toml" "$stamp"
    fi
    export PATH="$root/.venv/bin:$PATH"
}

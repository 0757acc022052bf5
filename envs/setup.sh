# Sourced by run.sh and test.sh. Makes .venv, or refreshes it when the requirements have changed, and
# activates it. Kaldi installs itself on first use.
set_up() {
    local root=$1 extras=$2
    local stamp="$root/.venv/installed${extras//[^a-z]/-}"
    if ! cmp -s "$root/pyproject.toml" "$stamp"; then
        local version fits python
        version=$(<"$root/.python-version")
        fits="import sys; sys.exit(sys.version_info < (${version/./, }))"
        if ! "$root/.venv/bin/python" -c "$fits" 2>/dev/null; then
            python=${PYTHON:-python$version}
            if ! (cd "$root" && "$python" -c "$fits" 2>/dev/null); then
                echo "accent needs Python $version: install it, or name it in PYTHON." >&2
                return 1
            fi
            if ! command -v cc >/dev/null; then
                echo "pip must compile immutables, which Snakemake needs. Install a C compiler." >&2
                return 1
            fi
            (cd "$root" && "$python" -m venv --clear .venv)
        fi
        echo "Installing into $root/.venv" >&2
        (cd "$root" && .venv/bin/python -m pip install --quiet --editable ".$extras")
        cp "$root/pyproject.toml" "$stamp"
    fi
    export PATH="$root/.venv/bin:$PATH"
}

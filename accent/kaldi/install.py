"""Find the user's Kaldi, or install the pinned one into their cache."""

import fcntl
import functools
import os
import re
import shutil
import sys
from pathlib import Path

from platformdirs import user_cache_path

from accent.errors import AccentError
from accent.files import digest, identity
from accent.paths import WORKFLOW

PINS = WORKFLOW / "envs" / "kaldi.yaml"


def root() -> Path:
    """The folder that `KALDI_ROOT` names or else the cached installation, which is made on first use."""
    if named := os.environ.get("KALDI_ROOT"):
        return Path(named)
    prefix = user_cache_path("accent") / f"kaldi-{digest(PINS.read_text())}"
    complete = prefix / ".complete"
    if not complete.exists():
        prefix.parent.mkdir(parents=True, exist_ok=True)
        with prefix.with_suffix(".lock").open("w") as lock:
            fcntl.flock(lock, fcntl.LOCK_EX)
            if not complete.exists():
                _install(prefix)
                complete.touch()
    return prefix


def _install(prefix: Path) -> None:
    import asyncio

    import rattler
    import yaml

    async def fetch() -> None:
        pins = yaml.safe_load(PINS.read_text())
        machine = rattler.VirtualPackage.detect()
        packages = await rattler.solve(pins["channels"], pins["dependencies"], virtual_packages=machine)
        # Files are linked from the cache, so a shared one would bring their damage to a new installation.
        await rattler.install(
            packages, target_prefix=prefix, cache_dir=prefix / "packages", show_progress=sys.stderr.isatty()
        )

    print(f"Installing Kaldi from conda-forge into {prefix} (once, about 300 MB)", file=sys.stderr)
    shutil.rmtree(prefix, ignore_errors=True)
    try:
        asyncio.run(fetch())
    except Exception as error:  # rattler's errors share no base class
        raise AccentError(
            f"Kaldi could not be installed from conda-forge: {error}\n"
            "Check the network, or point KALDI_ROOT or the setting kaldi_root at a Kaldi of your own."
        ) from error


def _folders(top: Path) -> list[Path]:
    """Where programs are, in a conda environment's layout or a source tree's."""
    return [top / "bin", *sorted(top.glob("src/*bin")), top / "tools/openfst/bin"]


def version(named: Path | None) -> str:
    """Of the Kaldi that `root` would give, which is not installed for this. It changes with the programs."""
    if not (top := named or os.environ.get("KALDI_ROOT")):
        return re.findall(r"kaldi ==(\S+)", PINS.read_text())[0]
    programs = (
        path for folder in _folders(Path(top)) for path in sorted(folder.glob("*")) if not path.suffix
    )
    return f"own build {digest([[path.name, *identity(path)] for path in programs])}"


@functools.cache
def binary(name: str) -> str:
    top = root()
    if found := shutil.which(name, path=os.pathsep.join(map(str, _folders(top)))):
        return found
    raise AccentError(
        f"Kaldi's program {name} is not in {top} (looked in bin, src/*bin and tools/openfst/bin). " + remedy()
    )


def remedy() -> str:
    """For a Kaldi that lacks a program, or whose programs will not start."""
    if os.environ.get("KALDI_ROOT"):
        return "Build it, or unset KALDI_ROOT and kaldi_root to have Kaldi installed for you."
    return f"The installation is damaged. Delete the folder {root()} and repeat the command."

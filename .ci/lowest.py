"""Make an environment with the lowest Python and libraries that pyproject.toml allows.

python .ci/lowest.py FOLDER
"""

import asyncio
import subprocess
import sys
import tomllib
from pathlib import Path

import rattler
from packaging.requirements import Requirement


def lowest(text: str) -> tuple[str, str]:
    requirement = Requirement(text)
    return requirement.name, next(one.version for one in requirement.specifier if one.operator == ">=")


async def main(folder: Path) -> None:
    project = tomllib.loads(Path("pyproject.toml").read_text())["project"]
    extras = project["optional-dependencies"]
    versions = dict(map(lowest, [*project["dependencies"], *extras["encoder"], *extras["slurm"]]))
    # The wheels of PyTorch bring gigabytes of CUDA with them, which conda-forge's build for the CPU does not.
    python = lowest(f"python{project['requires-python']}")[1]
    wanted = [f"python {python}.*", f"pytorch =={versions['torch']} cpu_generic*", "pip"]
    packages = await rattler.solve(["conda-forge"], wanted, virtual_packages=rattler.VirtualPackage.detect())
    await rattler.install(packages, target_prefix=folder, show_progress=False)
    pins = [f"{name}=={version}" for name, version in versions.items()]
    install = ["-m", "pip", "install", "-qq", "--editable", ".[dev,encoder,slurm]", *pins]
    subprocess.run([str(folder / "bin/python"), *install], check=True)


if __name__ == "__main__":
    asyncio.run(main(Path(sys.argv[1]).resolve()))

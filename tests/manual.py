"""Following a page of the manual."""

import os
import re
import subprocess
import sys
from pathlib import Path

import yaml

from accent.config import validate

DOCS = Path(__file__).parents[1] / "docs"


def follow(page, folder, smaller=None):
    """Write the page's configs, with the `smaller` settings, and run its commands. Gives their output."""
    environment, printed = os.environ | {"PATH": f"{Path(sys.executable).parent}:{os.environ['PATH']}"}, []
    for kind, text in re.findall(r"```(\w+)\n(.*?)```", (DOCS / page).read_text(), re.DOTALL):
        if kind == "sh":
            script = re.sub("(?m)^pip install.*", "", text)
            done = subprocess.run(
                ["bash", "-ec", f"exec 2>&1\n{script}"],
                cwd=folder,
                env=environment,
                stdout=subprocess.PIPE,
                text=True,
            )
            assert done.returncode == 0, done.stdout[-4000:]
            printed.append(done.stdout)
        elif named := re.match(r"# (\S+\.(yaml|py))\n", text):
            if kind == "yaml":
                validate(config := yaml.safe_load(text), folder / named[1])
                text = yaml.safe_dump(config | (smaller or {}))
            (folder / named[1]).write_text(text)
    return printed

"""What can be known of pretrained networks without their libraries: that those are there, and the files."""

import shutil
from importlib.util import find_spec
from pathlib import Path

from accent.errors import AccentError
from accent.files import checksum, digest, read_json, write_json

NETWORK, SHARED = "network", "network.json"


def missing_libraries() -> list[str]:
    return [name for name in ("torch", "transformers") if not find_spec(name)]


def require_extra(user: str) -> None:
    if missing := missing_libraries():
        raise AccentError(
            f"{user} needs {' and '.join(missing)}. In the folder of accent's source, with its "
            'environment active, run: pip install ".[encoder]"'
        )


def share_networks(model: Path) -> None:
    """Of a model's parts that have the same network, the first keeps it and the others name that part."""
    keepers, networks = dict[str, Path](), sorted(model.glob(f"*/{NETWORK}"))
    for network in networks if len(networks) > 1 else ():
        content = digest({path.name: checksum(path) for path in network.iterdir()})
        if (kept := keepers.setdefault(content, network)) != network:
            shutil.rmtree(network)
            write_json(network.with_name(SHARED), kept.parent.name)


def network_of(part: Path) -> Path:
    return (part.with_name(read_json(part / SHARED)) if (part / SHARED).exists() else part) / NETWORK

"""Fetch and unpack corpora. This precedes the workflow, because rows cannot be planned before they exist."""

import fcntl
import http.client
import re
import shutil
import tarfile
import urllib.error
import urllib.request
import zipfile
import zlib
from collections.abc import Iterator
from pathlib import Path, PurePosixPath
from typing import IO

from rich.console import Console
from rich.markup import escape
from rich.progress import DownloadColumn, Progress, TransferSpeedColumn

from accent.config.corpus import ARCHIVE
from accent.errors import AccentError

ATTEMPTS = 4
TIMEOUT_SECONDS = 60


def _resume(url: str, partial: Path, progress: Progress) -> None:
    """Add to a partial file, or start again if the server's has changed or it cannot send a range."""
    version = partial.with_suffix(".version")
    have = partial.stat().st_size if partial.exists() and version.exists() else 0
    headers = {"Range": f"bytes={max(0, have - 1)}-"} if have else {}  # a whole file's empty rest is an error
    if have and version.read_text():
        headers["If-Range"] = version.read_text()
    with urllib.request.urlopen(
        urllib.request.Request(url, headers=headers), timeout=TIMEOUT_SECONDS
    ) as reply:
        start = have - 1 if reply.status == http.client.PARTIAL_CONTENT else 0
        length = reply.headers["Content-Length"]
        total = start + int(length) if length else None
        task = progress.add_task(escape(url.rpartition("/")[2]), total=total, completed=start)
        with partial.open("ab") as file:
            file.truncate(start)
            version.write_text(reply.headers["Last-Modified"] or reply.headers["ETag"] or "")
            while block := reply.read1(1 << 20):
                progress.advance(task, file.write(block))
    if total and partial.stat().st_size < total:
        raise ConnectionError("the connection broke")


def _members(archive: Path) -> Iterator[tuple[str, IO[bytes] | None]]:
    """Each member but the folders, and its content if it is a plain file."""
    if not tarfile.is_tarfile(archive):  # a tar file that ends with a workbook passes for a zip file too
        with zipfile.ZipFile(archive) as zipped:
            yield from ((it.filename, zipped.open(it)) for it in zipped.infolist() if not it.is_dir())
    else:
        with tarfile.open(archive) as tar:
            yield from (
                (it.name, tar.extractfile(it) if it.isfile() else None) for it in tar if not it.isdir()
            )


def _unpack(url: str, archive: Path, target: Path) -> None:
    """Only plain files, only inside the target, and all or nothing."""
    folder = archive.with_suffix(".unpacking")
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir()
    try:
        for name, content in _members(archive):
            inside = PurePosixPath(name)
            if content is None or inside.is_absolute() or ".." in inside.parts:
                raise AccentError(
                    f'{url} has a link or a path that leaves its folder: "{name}". It is not unpacked.'
                )
            (folder / inside).parent.mkdir(parents=True, exist_ok=True)
            with content, (folder / inside).open("wb") as file:
                shutil.copyfileobj(content, file)
        folder.rename(target)
    except tarfile.TarError, zipfile.BadZipFile, zlib.error, EOFError:
        archive.unlink()
        raise AccentError(
            f"{url} did not arrive as a sound archive. Check it, and repeat the command."
        ) from None
    finally:
        shutil.rmtree(folder, ignore_errors=True)


def _download(url: str, partial: Path) -> None:
    columns = (*Progress.get_default_columns(), DownloadColumn(), TransferSpeedColumn())
    for attempt in range(1, ATTEMPTS + 1):
        try:
            with Progress(*columns, console=Console(stderr=True)) as progress:
                return _resume(url, partial, progress)
        except ConnectionError, TimeoutError, http.client.HTTPException:
            if attempt == ATTEMPTS:
                raise


def fetch(url: str, target: Path) -> None:
    """Leave the file at `target`, or an archive's content in the folder `target`."""
    partial = target.with_name(f".{target.name}.part")
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        with target.with_name(".download.lock").open("w") as lock:
            fcntl.flock(lock, fcntl.LOCK_EX)
            if target.exists():  # another run fetched it while this one waited
                return
            _download(url, partial)
            if re.search(ARCHIVE, url.partition("?")[0]):
                _unpack(url, partial, target)
                partial.unlink()
            else:
                partial.rename(target)
            partial.with_suffix(".version").unlink()
    except (OSError, http.client.HTTPException) as error:
        raise AccentError(
            f"Could not fetch {url}: {error}. Repeat the command to resume, "
            f"or put its content at {target} yourself."
        ) from None

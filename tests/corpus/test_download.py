import gzip
import io
import tarfile
import threading
import zipfile
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest
import yaml
from support import accent, run_workflow

from accent.config import validate
from accent.corpus.download import fetch
from accent.errors import AccentError
from accent.paths import WORKFLOW


class Site(BaseHTTPRequestHandler):
    def do_GET(self):
        site, name = self.server, self.path.rpartition("/")[2]
        if name not in site.files:
            return self.send_error(404)
        ranged = site.ranges and self.headers["If-Range"] == site.version
        start = int(self.headers["Range"][6:-1]) if ranged else 0
        site.starts.append(start)
        self.send_response(206 if ranged else 200)
        self.send_header("Content-Length", str(len(site.files[name]) - start))
        self.send_header("ETag", site.version)
        self.end_headers()
        self.wfile.write(site.files[name][start:][: site.breaks_after])

    def log_message(self, *_):
        pass


@pytest.fixture
def site(monkeypatch):
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    with HTTPServer(("127.0.0.1", 0), Site) as server:
        vars(server).update(files={}, starts=[], ranges=True, breaks_after=None, version='"1"')
        server.url = f"http://127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        yield server
        server.shutdown()


def packed(name, files):
    data = io.BytesIO()
    if name.endswith(".zip"):
        with zipfile.ZipFile(data, "w") as archive:
            for member, content in files.items():
                archive.writestr(member, content)
    else:
        with tarfile.open(fileobj=data, mode="w:gz") as archive:
            for member, content in files.items():
                info = tarfile.TarInfo(member)
                info.size, info.type = (
                    (0, tarfile.SYMTYPE) if content is None else (len(content), tarfile.REGTYPE)
                )
                archive.addfile(info, io.BytesIO(content))
    return data.getvalue()


@pytest.mark.parametrize(("change", "start"), [({}, 397), ({"ranges": False}, 0), ({"version": '"2"'}, 0)])
def test_a_broken_download_resumes_if_it_can(tmp_path, site, change, start):
    site.files["a.csv"], site.breaks_after = bytes(range(256)) * 4, 100
    with pytest.raises(AccentError, match="Repeat the command to resume"):
        fetch(f"{site.url}/a.csv", tmp_path / "a.csv")
    assert not (tmp_path / "a.csv").exists()
    vars(site).update(change, breaks_after=None)
    fetch(f"{site.url}/a.csv", tmp_path / "a.csv")
    assert (tmp_path / "a.csv").read_bytes() == site.files["a.csv"]
    assert site.starts[-1] == start - bool(start)


@pytest.mark.parametrize(("name", "member"), [("a.zip", {"../../out": b"x"}), ("a.tar.gz", {"link": None})])
def test_nothing_is_unpacked_from_an_unsafe_archive(tmp_path, site, name, member):
    site.files[name] = packed(name, {"good": b"x", **member})
    with pytest.raises(AccentError, match="leaves its folder"):
        fetch(f"{site.url}/{name}", tmp_path / "deep/corpus/a")
    assert not [path for path in tmp_path.rglob("*") if path.name in ("a", "good", "out", "link")]


def test_a_missing_or_damaged_archive_is_named(tmp_path, site):
    with pytest.raises(AccentError, match="404"):
        fetch(f"{site.url}/a.zip", tmp_path / "a")
    site.files["a.zip"] = b"<html>Please log in</html>"
    with pytest.raises(AccentError, match="sound archive"):
        fetch(f"{site.url}/a.zip", tmp_path / "a")


def test_the_british_example_downloads_once_and_a_dry_run_never(tmp_path, site, put):
    text = (WORKFLOW / "examples/british.yaml").read_text()
    config = yaml.safe_load(text.replace("https://www.openslr.org", site.url).replace("~/", f"{tmp_path}/"))
    for name in (url.rpartition("/")[2] for url in config["corpus"]["download"]):
        stems = [f"{name[:2]}{name.split('_')[2][0]}_{n}_01" for n in range(3)]
        files = {f"{stem}.wav": put(tmp_path / f"{stem}.wav", seconds=4).read_bytes() for stem in stems}
        site.files[name] = packed(
            name, files | {"line_index.csv": "".join(f"E, {it}, Hello\n" for it in stems)}
        )
    for n, name in enumerate(("train-clean-5", "dev-clean-2")):
        stem = f"LibriSpeech/{name}/{n}/1/{n}-1"
        files = {
            f"{stem}-0.flac": put(tmp_path / f"{n}.flac").read_bytes(),
            f"{stem}.trans.txt": b"%d-1-0 HI" % n,
        }
        site.files[f"{name}.tar.gz"] = packed(name, files)
    assert "Would download" in run_workflow(tmp_path / "run", config, "-n").stderr
    assert not site.starts and not (tmp_path / "corpora").exists()
    run_workflow(tmp_path / "run", config, "check")
    accent("download", tmp_path / "run/config.yaml")
    summary = accent("check", tmp_path / "run/config.yaml").stdout
    assert [line.split()[1] for line in summary.splitlines() if line.startswith("all")] == ["33", "1", "1"]
    assert len(site.starts) == 13


def test_a_tar_file_that_ends_with_a_workbook_is_unpacked_whole(site, tmp_path):
    files = {"a.wav": b"sound", "speakers.xlsx": packed("book.zip", {"xl/workbook.xml": b"cells"})}
    site.files["all.tar"] = gzip.decompress(packed("all.tar.gz", files))
    fetch(f"{site.url}/all.tar", tmp_path / "all")
    assert {path.name: path.read_bytes() for path in (tmp_path / "all").iterdir()} == files


def test_two_downloads_may_not_share_a_name(site, tmp_path):
    corpus = {"path": "data", "download": [f"{site.url}/train/audio.zip", f"{site.url}/test/audio.tar.gz"]}
    with pytest.raises(AccentError, match='would both become "audio"'):
        validate({"corpus": corpus}, tmp_path / "config.yaml")

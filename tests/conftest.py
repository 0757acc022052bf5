import os
import shutil

import pytest

from accent.kaldi.process import ONE_THREAD

os.environ.update(ONE_THREAD)
os.environ.pop("PYTHONDONTWRITEBYTECODE", None)  # or each of a thousand jobs would compile the package again


SHARED = {"finished", "recognised", "fold"}  # whole runs


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """A file's tests stay in one process, with those of all files that share a run with it."""
    shared = {item.path: name for item in items for name in SHARED & set(item.fixturenames)}
    for item in items:
        item.add_marker(
            pytest.mark.xdist_group(shared.get(item.path, f"{item.path.parent.name}.{item.path.stem}"))
        )


@pytest.fixture
def browse():
    """Open a file in Chromium, offline. The page may ask for no other file, and may raise no error."""
    if not (program := shutil.which("chromium")):
        pytest.skip("Chromium is not installed")
    problems = []
    with pytest.importorskip("playwright.sync_api").sync_playwright() as playwright:
        quiet = ["--disable-background-networking", "--disable-component-update", "--disable-quic"]
        browser = playwright.chromium.launch(executable_path=program, args=quiet)

        def open_file(path, width=1000):
            page = browser.new_context(offline=True, viewport={"width": width, "height": 800}).new_page()
            page.on("pageerror", lambda error: problems.append(error))
            page.on(
                "request",
                lambda it: it.is_navigation_request() or it.url.startswith("data:") or problems.append(it),
            )
            page.goto(path.as_uri())
            return page

        yield open_file
    assert not problems

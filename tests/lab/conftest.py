import os
import shutil
import subprocess

import pytest

from lab.teacher.kernel import TEACHER_KERNEL

QUIET = ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-sync"]


@pytest.fixture(scope="session")
def browser():
    """One browser for all tests, as it is slow to start. CI may not do without it."""
    from playwright.sync_api import expect, sync_playwright

    if not (program := shutil.which("chromium") or shutil.which("chromium-browser")):
        in_ci = os.environ.get("CI", "").lower() in ("true", "1")
        (pytest.fail if in_ci else pytest.skip)("chromium is not on the PATH")
    expect.set_options(timeout=30_000)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program, args=QUIET)


@pytest.fixture
def tab(browser):
    """A page 1,200 pixels wide. An error in its console, or a request to elsewhere, fails."""
    context = browser.new_context(viewport={"width": 1200, "height": 900})
    page, faults = context.new_page(), []
    own = ("file:", "blob:", "data:", "http://127.0.0.1:")
    page.on("console", lambda message: message.type == "error" and faults.append(message.text))
    page.on("pageerror", lambda error: faults.append(error.stack))
    page.on("request", lambda request: request.url.startswith(own) or faults.append(request.url))
    yield page
    context.close()
    assert not faults


@pytest.fixture(scope="session")
def stockfish():
    """The program of Stockfish 15.1, as Debian 12 has it. CI must not do without it."""
    program = shutil.which("stockfish", path=os.environ["PATH"] + os.pathsep + "/usr/games")
    banner = program and subprocess.run(program, input="", capture_output=True, text=True).stdout
    if "Stockfish 15.1" not in (banner or ""):
        (pytest.fail if os.environ.get("CI") else pytest.skip)("Stockfish 15.1 is not installed")
    return program


@pytest.fixture(scope="session")
def teacher_file(stockfish, tmp_path_factory):
    folder = tmp_path_factory.mktemp("teacher")
    export = "export_net sf.nnue\n"
    subprocess.run(stockfish, input=export, cwd=folder, capture_output=True, text=True, check=True)
    TEACHER_KERNEL.load()
    return folder / "sf.nnue"

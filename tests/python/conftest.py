"""Each test runs in a scratch directory of its own, against the installed package."""

import os
import random
import subprocess
import sys
import textwrap

import pytest


@pytest.fixture(autouse=True)
def scratch(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def rng():
    seed = int(os.environ.get("SPLITSCAN_TEST_SEED", "1"))
    print(f"SPLITSCAN_TEST_SEED={seed}")
    return random.Random(seed)


@pytest.fixture
def python():
    """Runs a program in a new interpreter, and returns what it prints."""

    def run(program):
        with open("program.py", "w") as file:
            file.write(textwrap.dedent(program))
        return subprocess.run(
            [sys.executable, "program.py"], stdout=subprocess.PIPE, text=True, timeout=60, check=True
        ).stdout

    return run

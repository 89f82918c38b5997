"""Runs the examples of docs/python.md as one program. Their comments are what they print."""

import gzip
import re
from pathlib import Path

MANUAL = (Path(__file__).parents[2] / "docs/python.md").read_text()


def test_the_examples_print_what_they_say(python):
    Path("logs/web").mkdir(parents=True)
    log = b"2026-01-05 INFO started\n2026-01-05 ERROR disk full\n  at Store.write\n"
    Path("logs/app.log.gz").write_bytes(gzip.compress(log))
    Path("logs/web/today.log").write_text("2026-01-06 INFO GET /\n2026-01-06 ERROR timeout\n")
    Path("orders.csv").write_text("note,amount\n" + '"leave it\nat the door",3\n' * 10_000)
    program = "".join(re.findall(r"^```python\n(.*?)^```", MANUAL, re.MULTILINE | re.DOTALL))
    expected = re.findall(r"^# (.*)", program, re.MULTILINE)
    assert expected
    assert python(program).splitlines() == expected

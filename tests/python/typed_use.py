"""What a type checker must make of the installed package. It is checked, not run."""

from pathlib import Path
from typing import assert_type

import splitscan

assert_type(next(splitscan.records(Path("a"), csv=True)), bytes)
assert_type(next(splitscan.records(["a"], encoding="utf-8")), str)
assert_type(splitscan.header("a"), bytes | None)
assert_type(splitscan.plan("a", block_size="1M")[1:][0].ranges[0].start, int)
splitscan.scan("a", recursiv=True)  # type: ignore[call-arg]

"""Compares the rows of `splitscan cat --csv` with those of Python's csv module, on seeded files.

Usage: test_csv_module.py SPLITSCAN
"""

import csv
import io
import os
import random
import subprocess
import sys
import tempfile
import unittest

PROGRAM = sys.argv.pop(1)
SEED = int(os.environ.get("SPLITSCAN_TEST_SEED", "1"))
MARK = "\ufeff"


def random_field(rng, separator, quote, escape):
    pieces = ["a", "word ", "é", separator, quote, quote * 2, "\n", "\r\n", "\r", "\n\n", escape or "b"]
    pieces.append(f"\n1{separator}{quote}like a row{quote}{separator}2\n")
    return "".join(rng.choices(pieces, k=rng.choice([0, 1, 2, 8, 60])))


def written_rows(rng, separator, quote, escape):
    text = io.StringIO(newline="")
    writer = csv.writer(
        text,
        delimiter=separator,
        quotechar=quote,
        escapechar=escape,
        doublequote=not escape,
        quoting=csv.QUOTE_ALL if escape or rng.random() < 0.3 else csv.QUOTE_MINIMAL,
        lineterminator="\r\n",
    )
    writer.writerows([random_field(rng, separator, quote, escape) for _ in range(4)] for _ in range(60))
    return text.getvalue()


def typed_rows(rng, separator, quote, _escape):
    """With quotes where no writer puts them, blank lines and mixed line ends."""
    fields = [
        "",
        "plain",
        f"5{quote} pipe",
        f" {quote}late{quote}",
        f"{quote}a{quote}b{quote}",
        f"a{quote * 2}",
    ]
    fields += [f"{quote}two\nlines{quote}", quote * 2, quote * 4]
    rows = (separator.join(rng.choices(fields, k=rng.randrange(5))) for _ in range(300))
    return "".join(row + rng.choice(["\n", "\r\n", "\r"]) for row in rows)


def unquoted_rows(rng, separator, _quote, _escape):
    return "\n".join(f"{rng.random()}{separator}{number}" for number in range(300))


def rows_by_python(text, **dialect):
    """The text of each row: the lines that the reader took for it, without the last line end."""
    lines = io.StringIO(text, newline="").readlines()
    reader = csv.reader(lines, **dialect)
    first = 0
    for _ in reader:
        last = lines[reader.line_num - 1].rstrip("\r\n")
        yield "".join([*lines[first : reader.line_num - 1], last])
        first = reader.line_num


def rows_by_splitscan(path, options):
    """Each split is read without the one before it, so it has to look back."""
    command = [PROGRAM, "cat", "--csv", "--hex", "--with-offset", "--block-size=37", *options, path]
    plan = subprocess.check_output([PROGRAM, "splits", "--json", "--block-size=37", path])
    splits = len(plan.splitlines())
    rows = []
    for first in range(3):
        chosen = ",".join(map(str, range(first, splits, 3)))
        output = subprocess.check_output([*command, "--split", chosen], text=True)
        rows += [line.split("\t") for line in output.splitlines()]
    return [bytes.fromhex(value).decode() for _, value in sorted(rows, key=lambda row: int(row[0]))]


class AgreesWithPython(unittest.TestCase):
    def check(self, make_rows, escapes):
        print(f"SPLITSCAN_TEST_SEED={SEED}")
        rng = random.Random(SEED)
        for separator in ",;\t|: " * 3:
            quote, escape = rng.choice('""\''), rng.choice(escapes)
            text = make_rows(rng, separator, quote, escape)
            options = ["--quote", quote] + (["--escape", escape] if escape else [])
            if separator in ": " or rng.random() < 0.5:
                options += ["--separator", separator]
            with self.subTest(options=options), tempfile.NamedTemporaryFile() as file:
                file.write((rng.choice([MARK, ""]) + text).encode())
                file.flush()
                expected = rows_by_python(text, delimiter=separator, quotechar=quote, escapechar=escape)
                self.assertEqual(rows_by_splitscan(file.name, options), list(expected))

    def test_rows_that_python_wrote(self):
        self.check(written_rows, [None, "\\"])

    def test_stray_quotes(self):
        self.check(typed_rows, [None])

    def test_no_quote_at_all(self):
        self.check(unquoted_rows, [None, "\\"])


unittest.main()

"""Python's `for line in file`, as a reader for splitscan-bench."""

import os
import sys
from collections.abc import Iterator


def records(path: bytes) -> Iterator[tuple[int, bytes]]:
    key = 0
    with open(path, "rb", buffering=128 * 1024) as file:
        for line in file:
            yield key, line.removesuffix(b"\r\n").removesuffix(b"\n")
            key += len(line)


for request in sys.stdin.buffer:
    verb, start, length, delimiter, path = request[:-1].split(b"\t", 4)
    if delimiter or int(start) > 0 or int(length) < os.path.getsize(path):
        print("unsupported")
    elif verb == b"list":
        print("".join(f"{key}\t{value.hex()}\n" for key, value in records(path)) + "end")
    else:
        count = key_sum = length_sum = 0
        for key, value in records(path):
            count += 1
            key_sum += key
            length_sum += len(value)
        print(count, key_sum % 2**64, length_sum)
    sys.stdout.flush()

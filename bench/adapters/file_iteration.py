"""Python's `for line in file`, as a reader for splitscan-bench."""

import os
import sys


def read(path: bytes, listing: bool) -> str:
    records = key = key_sum = length_sum = 0
    with open(path, "rb", buffering=128 * 1024) as file:
        for line in file:
            value = line.removesuffix(b"\r\n").removesuffix(b"\n")
            if listing:
                sys.stdout.write(f"{key}\t{value.hex()}\n")
            records += 1
            key_sum += key
            length_sum += len(value)
            key += len(line)
    return "end" if listing else f"{records} {key_sum % 2**64} {length_sum}"


for request in sys.stdin.buffer:
    verb, start, length, delimiter, path = request[:-1].split(b"\t", 4)
    whole = int(start) == 0 and int(length) >= os.path.getsize(path)
    print(read(path, verb == b"list") if whole and not delimiter else "unsupported", flush=True)

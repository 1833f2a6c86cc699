"""Checks the machine code of the reduction kernels: no stack frame, and few registers.

A stack frame means that a kernel works through local memory, which no other test can see.
"""

import argparse
import re
import statistics
import subprocess
import sys
from collections import defaultdict

# With more, a multiprocessor runs fewer than 1,024 threads.
MAX_MEDIAN_REGISTERS = 64

_USAGE = re.compile(r"arch = (\w+)|Function (\w+):\s+REG:(\d+) STACK:(\d+) \S+ LOCAL:(\d+)")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("cuobjdump")
    parser.add_argument("objects", nargs="+")
    arguments = parser.parse_args()

    registers: dict[str, list[int]] = defaultdict(list)
    faults = []
    for path in arguments.objects:
        usage = subprocess.check_output([arguments.cuobjdump, "-res-usage", path], text=True)
        architecture = ""
        for named, kernel, count, stack, local in _USAGE.findall(usage):
            architecture = named or architecture
            if kernel:
                registers[architecture].append(int(count))
                if int(stack) + int(local) > 0:
                    faults.append(f"{architecture}: {kernel} has a stack frame of {stack} bytes")
    if not registers:
        faults.append("the objects hold no machine code")
    for architecture, counts in registers.items():
        median = statistics.median(counts)
        print(f"{architecture}: {len(counts)} kernels, median {median:g}, most {max(counts)}")
        if median > MAX_MEDIAN_REGISTERS:
            faults.append(f"{architecture}: the median is above {MAX_MEDIAN_REGISTERS} registers")
    if faults:
        sys.exit("\n".join(faults))


if __name__ == "__main__":
    main()

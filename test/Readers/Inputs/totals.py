"""Prints the totals of `jsprof report --json`, one function to a line, sorted by name."""

import json
import sys

ROW = "{name} {kind} {url}:{line} self {selfMicros} total {totalMicros}"

report = json.load(sys.stdin)
print(report["samples"], "samples in", report["durationMicros"], "us")
for entry in sorted(report["functions"], key=lambda entry: entry["name"]):
    print(ROW.format(**entry))

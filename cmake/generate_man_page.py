"""Writes the man page from the command's own help.

usage: generate_man_page.py JSPROF OUTPUT
"""

import re
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path

ENDING = """\
.SH EXIT STATUS
0 on success, 1 for bad input or a failed gate, 2 for bad usage.
.B run
exits with the script's status.
.SH SEE ALSO
The manual, in share/doc/jsprof.
"""


def escape(text: str) -> str:
    return "\\&" + text.replace("\\", "\\e").replace("-", "\\-")


def describe(help_text: str) -> Iterator[str]:
    """CLI11 prints a summary, a usage line, and then groups of names with their descriptions."""
    summary, usage, *rest = re.sub(r"\n {20,}", "  ", help_text).splitlines()
    yield from [escape(summary), ".PP", ".B " + escape(usage.removeprefix("Usage: "))]
    for line in rest:
        if entry := re.fullmatch(r"  (\S.*?)  +(.*)", line):
            yield from [".TP", ".B " + escape(entry[1]), escape(entry[2])]
        elif line.strip():
            yield from [".PP", escape(line)]


def main(command: str, output: str) -> None:
    def ask(*arguments: str) -> str:
        return subprocess.check_output([command, *arguments], text=True)

    overview = ask("--help")
    lines = [f'.TH JSPROF 1 "" "{ask("--version").strip()}"', ".SH NAME"]
    lines += ["jsprof \\- record, convert and explain JavaScript CPU profiles"]
    lines += [".SH DESCRIPTION", *describe(overview)]
    for name in re.findall(r"^  (\w+)", overview.partition("Subcommands:")[2], re.MULTILINE):
        lines += [f".SH {name.upper()}", *describe(ask(name, "--help"))]
    Path(output).write_text("\n".join([*lines, ENDING]), encoding="utf-8")


if __name__ == "__main__":
    main(*sys.argv[1:])

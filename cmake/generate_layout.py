"""Writes a C++ header with the layout of QuickJS's private structures, read from its DWARF.

usage: generate_layout.py READELF LIBRARY SPECIFICATION OUTPUT

Each line of the specification is `NAME KIND WHAT`, and the header defines `kNAME`:

    field STRUCT.MEMBER.MEMBER   where a member is, as a Field
    size STRUCT                  the size of a structure
    enum NAME                    the value of an enumerator
    padding STRUCT               the offset of two aligned bytes that no member uses

WHAT may list alternatives, separated by spaces; the first that exists is taken. A last one of
`none` stands for zero, for what only some forks of QuickJS have.
"""

import re
import subprocess
import sys
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from pathlib import Path

ENTRY = re.compile(r" *<(\d+)><([0-9a-f]+)>: Abbrev Number: \d+ \(DW_TAG_(\w+)\)")
ATTRIBUTE = re.compile(r" *<[0-9a-f]+> +DW_AT_(\w+) *: (?:\(.*?\): )*(.*)")
POINTER_SIZE = re.compile(r" *Pointer Size: +(\d+)")
CODE_TAGS = ("subprogram", "variable")


class LayoutError(Exception):
    pass


@dataclass
class Entry:
    tag: str
    attributes: dict[str, str] = field(default_factory=dict)
    children: list["Entry"] = field(default_factory=list)

    @property
    def name(self) -> str:
        return self.attributes.get("name", "")

    def number(self, attribute: str) -> int | None:
        text = self.attributes.get(attribute)
        return None if text is None else int(text.split()[0].strip("<>,"), 0)


class Unit:
    """The types of one compilation unit."""

    def __init__(self, pointer_size: int) -> None:
        self.pointer_size = pointer_size
        self.entries: dict[int, Entry] = {}

    def resolve(self, entry: Entry) -> Entry:
        """The type of a member, or what a typedef or qualifier stands for."""
        while entry.tag in ("member", "typedef", "const_type", "volatile_type"):
            entry = self.entries[entry.number("type") or 0]
        return entry

    def structure(self, name: str) -> Entry | None:
        named = (entry for entry in self.entries.values() if entry.name == name)
        types = (self.resolve(each) for each in named if each.tag in ("structure_type", "typedef"))
        return next((found for found in types if found.children), None)

    def bits_of(self, member: Entry) -> int:
        kind = self.resolve(member)
        if kind.tag == "array_type":
            bound = kind.children[0].number("upper_bound")
            count = kind.children[0].number("count") or (0 if bound is None else bound + 1)
            return count * self.bits_of(self.entries[kind.number("type") or 0])
        return member.number("bit_size") or 8 * (kind.number("byte_size") or self.pointer_size)

    def members(self, structure: Entry, base: int) -> Iterator[tuple[Entry, int]]:
        """Each member with its offset in bits, looking through anonymous ones."""
        for member in structure.children:
            if member.tag != "member":
                continue
            bit = member.number("data_bit_offset")
            if bit is None:
                bit = 8 * (member.number("data_member_location") or 0)
            if "bit_offset" in member.attributes:  # DWARF 4 counts from the top of the word.
                word = 8 * (member.number("byte_size") or 0)
                bit += word - (member.number("bit_offset") or 0) - self.bits_of(member)
            if member.name:
                yield member, base + bit
            else:
                yield from self.members(self.resolve(member), base + bit)

    def field(self, path: str) -> str | None:
        name, *steps = path.split(".")
        entry, bit = self.structure(name), 0
        for step in steps:
            members = self.members(self.resolve(entry), bit) if entry else iter(())
            entry, bit = next((pair for pair in members if pair[0].name == step), (None, 0))
        return f"Field{{{bit // 8}, {bit % 8}, {self.bits_of(entry)}}}" if entry else None

    def size(self, name: str) -> str | None:
        structure = self.structure(name)
        return f"size_t{{{structure.number('byte_size')}}}" if structure else None

    def enum(self, name: str) -> str | None:
        for entry in self.entries.values():
            if entry.tag == "enumerator" and entry.name == name:
                return f"uint32_t{{{entry.number('const_value')}}}"
        return None

    def padding(self, name: str) -> str | None:
        structure = self.structure(name)
        used = 0
        for member, bit in self.members(structure, 0) if structure else ():
            # Beyond the word before it, which a store to a bit field may write back.
            free = (used + 31) // 32 * 4
            if 8 * (free + 2) <= bit:
                return f"Field{{{free}, 0, 16}}"
            used = max(used, bit + self.bits_of(member))
        return None


def read_units(readelf: str, library: str) -> Iterator[Unit]:
    command = [readelf, "--debug-dump=info", library]
    dump = subprocess.run(command, capture_output=True, check=False, text=True, errors="replace")
    unit: Unit | None = None
    parents: list[Entry] = []
    in_code = False
    for line in dump.stdout.splitlines():
        if match := ENTRY.match(line):
            depth = int(match[1])
            in_code = match[3] in CODE_TAGS if depth <= 1 else in_code
            if unit and not in_code:
                unit.entries[int(match[2], 16)] = entry = Entry(match[3])
                parents[depth:] = [entry]
                if depth:
                    parents[depth - 1].children.append(entry)
        elif match := POINTER_SIZE.match(line):
            if unit:
                yield unit
            unit = Unit(int(match[1]))
        elif not in_code and (match := ATTRIBUTE.match(line)):
            parents[-1].attributes[match[1]] = match[2].strip()
    if unit:
        yield unit


def generate(readelf: str, library: str, specification: str) -> str:
    units = read_units(readelf, library)
    unit = next((unit for unit in units if unit.structure("JSStackFrame")), None)
    if unit is None:
        raise LayoutError("it has no debug information for quickjs.c; compile that file with -g")
    kinds: dict[str, Callable[[str], str | None]] = {
        "field": unit.field,
        "size": unit.size,
        "enum": unit.enum,
        "padding": unit.padding,
    }
    lines = ["// Generated from the DWARF of the QuickJS library. Do not edit.", ""]
    for line in specification.splitlines():
        if not line.strip() or line.startswith("#"):
            continue
        name, kind, *alternatives = line.split()
        value = next(filter(None, map(kinds[kind], alternatives)), None)
        if value is None and alternatives[-1] == "none":
            value = "Field{}" if kind == "field" else "uint32_t{}"
        if value is None:
            raise LayoutError(f"it has no {kind} {' or '.join(alternatives)}")
        lines.append(f"inline constexpr auto k{name} = {value};")
    return "\n".join(lines) + "\n"


def main(readelf: str, library: str, specification: str, output: str) -> None:
    try:
        header = generate(readelf, library, Path(specification).read_text(encoding="utf-8"))
    except LayoutError as error:
        sys.exit(f"{library} cannot be profiled: {error}")
    path = Path(output)
    if not path.exists() or path.read_text(encoding="utf-8") != header:
        path.write_text(header, encoding="utf-8")


if __name__ == "__main__":
    main(*sys.argv[1:])

"""Reads an ELF object into a form in which two that mean the same are equal.

The order of sections and symbols is left out, and so are the names of local labels.
"""

import struct
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

_SYMTAB, _STRTAB, _RELA, _NOBITS, _REL, _GROUP = 2, 3, 4, 8, 9, 17
_LOCAL = 0


@dataclass(frozen=True)
class _Section:
    name: int
    type: int
    flags: int
    address: int
    offset: int
    size: int
    link: int
    info: int
    align: int
    entry_size: int


@dataclass(frozen=True)
class _Symbol:
    name: str
    value: int
    size: int
    info: int
    other: int
    section: int

    @property
    def is_label(self) -> bool:
        return self.info >> 4 == _LOCAL and (not self.name or self.name.startswith(".L"))


class _Object:
    def __init__(self, path: Path) -> None:
        self.data = path.read_bytes()
        self.is_64 = self.data[4] == 2
        self.order = "<" if self.data[5] == 1 else ">"
        header = self.unpack("HHIAAAIHHHHHH", 16)
        self.identity = f"machine {header[1]}, flags {header[6]:#x}, ABI {self.data[7]}"
        table, entry_size, count, names = header[5], *header[10:]
        self.sections = [_Section(*self.unpack("IIAAAAIIAA", table + i * entry_size))
                         for i in range(count)]
        self.names = [self.string(self.sections[names], each.name) for each in self.sections]
        self.symbols = [self.symbol(each, offset) for each in self.sections if each.type == _SYMTAB
                        for offset in self.entries(each)]

    def unpack(self, layout: str, offset: int) -> tuple[int, ...]:
        """In the layout, A is an address and S a signed one."""
        address, signed = ("Q", "q") if self.is_64 else ("I", "i")
        return struct.unpack_from(
            self.order + layout.replace("A", address).replace("S", signed), self.data, offset)

    def string(self, table: _Section, offset: int) -> str:
        start = table.offset + offset
        return self.data[start:self.data.index(0, start)].decode(errors="backslashreplace")

    @staticmethod
    def entries(section: _Section) -> range:
        return range(section.offset, section.offset + section.size, section.entry_size)

    def symbol(self, table: _Section, offset: int) -> _Symbol:
        if self.is_64:
            name, info, other, section, value, size = self.unpack("IBBHAA", offset)
        else:
            name, value, size, info, other, section = self.unpack("IAABBH", offset)
        return _Symbol(self.string(self.sections[table.link], name), value, size, info, other,
                       section)

    def place(self, symbol: _Symbol) -> str:
        is_real = symbol.section < len(self.names)
        return f"{self.names[symbol.section] if is_real else symbol.section}+{symbol.value:#x}"

    def relocations(self, section: _Section) -> Iterator[str]:
        shift = 32 if self.is_64 else 8
        for entry in self.entries(section):
            offset, info, *addend = self.unpack("AAS" if section.type == _RELA else "AA", entry)
            symbol = self.symbols[info >> shift]
            target = self.place(symbol) if symbol.is_label else symbol.name
            yield f"at {offset:#x}: type {info % (1 << shift)}, {target}, {addend}"

    def contents(self, section: _Section) -> Iterator[str]:
        if section.type in (_RELA, _REL):
            yield from self.relocations(section)
        elif section.type == _GROUP:
            yield self.symbols[section.info].name
            for entry in self.entries(section)[1:]:
                yield self.names[self.unpack("I", entry)[0]]
        elif section.type != _NOBITS:
            data = self.data[section.offset:section.offset + section.size]
            for start in range(0, len(data), 32):
                yield f"at {start:#x}: {data[start:start + 32].hex()}"


def describe(path: Path) -> list[str]:
    """Returns a line for each symbol, section and relocation, and for each 32 bytes."""
    elf = _Object(path)
    sections = sorted(
        [f"{name}: type {each.type}, flags {each.flags:#x}, align {each.align}",
         *(f"{name} {line}" for line in elf.contents(each)), f"{name}: {each.size} bytes"]
        for name, each in zip(elf.names, elf.sections) if each.type not in (_SYMTAB, _STRTAB))
    symbols = sorted(f"{each.name}: {elf.place(each)}, size {each.size}, {each.info} {each.other}"
                     for each in elf.symbols if not each.is_label)
    return [elf.identity, *(line for section in sections for line in section), *symbols]

"""SRAM's local addresses, which a core of the exact map reaches by way of faults (sim/chip/sram.h).

gdb lets those faults pass. It cannot read the addresses from the process, but it can read a file's
read-only sections instead. So while the core is stopped, a file holds a copy of its SRAM.
"""

import contextlib
import os
import struct
import tempfile
from typing import Any, Optional, Tuple

import gdb

import epimesh_job as job
import epimesh_watch

_BEGIN, _END = 0x24, int("@SIM_SRAM_BYTES@")  # lower addresses are null pointers
_FAULTS = "SIGSEGV SIGBUS"

_HEADER, _SECTION, _SYMBOL = (struct.Struct(each) for each in ("<16s2H5I6H", "<10I", "<3I2BH"))
_ALLOCATED, _SYMBOLS, _ABSOLUTE = 2, 2, 0xFFF1  # ELF's SHF_ALLOC, SHT_SYMTAB and SHN_ABS

_folder = tempfile.TemporaryDirectory(prefix="epimesh-gdb-")


def _placed_symbols(program: bytes) -> Tuple[bytes, bytes]:
    """A symbol table and its names. Banks and DRAM are linked as sections that are not loaded, whose
    symbols gdb drops. It needs them for an `extern`, so here they are again, as absolute ones."""
    *_, at, _, _, _, _, size, count, _ = _HEADER.unpack_from(program)
    sections = [_SECTION.unpack_from(program, at + index * size) for index in range(count)]
    placed = {i for i, each in enumerate(sections) if each[3] and not each[2] & _ALLOCATED}
    table, names = bytes(_SYMBOL.size), b"\0"
    for _, kind, _, _, at, size, link, *_ in sections:
        if kind == _SYMBOLS:
            names = program[sections[link][4] :][: sections[link][5]]
            for *start, info, other, index in _SYMBOL.iter_unpack(program[at : at + size]):
                if index in placed and info >> 4:  # not a local one
                    table += _SYMBOL.pack(*start, info, other, _ABSOLUTE)
    return table, names


def _elf_file(content: bytes, table: bytes, symbol_names: bytes) -> bytes:
    """An i386 file with these symbols, whose only memory lies at _BEGIN."""
    executable, i386, program_bits, strings, count = 2, 3, 1, 3, 5
    names = b"\0.sram\0.symtab\0"
    names_at = _HEADER.size + count * _SECTION.size
    content_at = names_at + len(names)
    table_at = content_at + len(content)
    return (
        _HEADER.pack(b"\x7fELF\1\1\1", executable, i386, 1, 0, 0, _HEADER.size, 0,
                     _HEADER.size, 0, 0, _SECTION.size, count, 2)
        + bytes(_SECTION.size)
        + _SECTION.pack(1, program_bits, _ALLOCATED, _BEGIN, content_at, len(content), 0, 0, 1, 0)
        + _SECTION.pack(0, strings, 0, 0, names_at, len(names), 0, 0, 1, 0)
        + _SECTION.pack(7, _SYMBOLS, 0, 0, table_at, len(table), 4, 1, 1, _SYMBOL.size)
        + _SECTION.pack(0, strings, 0, 0, table_at + len(table), len(symbol_names), 0, 0, 1, 0)
        + names
        + content
        + table
        + symbol_names
    )


def _is_library(objfile: gdb.Objfile) -> bool:
    return os.path.basename(objfile.filename or "") == "libshmem-chip.so"


def is_core(inferior: gdb.Inferior) -> bool:
    return bool(inferior.pid) and any(map(_is_library, inferior.progspace.objfiles()))


def _global_address(inferior: gdb.Inferior) -> Optional[int]:
    if not is_core(inferior):
        return None
    return max(epimesh_watch.aliases_of(inferior.pid, _BEGIN), default=None)


def _copy(inferior: gdb.Inferior, address: int) -> None:
    path = os.path.join(os.path.realpath(_folder.name), f"sram-{inferior.num}")
    with open(f"/proc/{inferior.pid}/exe", "rb") as program:
        symbols = _placed_symbols(program.read())
    with open(path, "wb") as file:
        file.write(_elf_file(bytes(inferior.read_memory(address, _END - _BEGIN)), *symbols))
    objfiles = inferior.progspace.objfiles()
    if path not in (each.filename for each in objfiles):
        with job.staying_here():
            job.quietly(f"add-symbol-file {path}")
        # As a part of the program, its symbols come before a library's statics of the same name.
        objfiles[0].add_separate_debug_file(path)
    if not gdb.parameter("trust-readonly-sections"):
        gdb.execute("set trust-readonly-sections on")
    for end in (_BEGIN, _END - 1):  # which empties the buffer through which gdb reads the file
        inferior.read_memory(end, 1)


def refresh() -> None:
    """Other cores may still be running, so this is done before each command that prints."""
    inferior = gdb.selected_inferior()
    try:
        address = _global_address(inferior)
        if address:
            _copy(inferior, address)
    except (OSError, gdb.error):  # it has ended, or is running
        _forget(None)


def _forget(_: Any) -> None:
    gdb.execute("set trust-readonly-sections off")


class _IsCore(gdb.Function):
    """Whether the current inferior is a core of the exact map."""

    def __init__(self) -> None:
        super().__init__("_epimesh_is_core")

    def invoke(self) -> int:
        return int(is_core(gdb.selected_inferior()))


class _Fatal(gdb.Breakpoint):
    """The library has found that a fault is a crash, and is about to run into it again."""

    def __init__(self) -> None:
        super().__init__("sim_debug_fault_is_fatal", internal=True)

    def stop(self) -> bool:
        gdb.execute(f"handle {_FAULTS} stop print", to_string=True)
        return False


def _on_new_objfile(event: Any) -> None:
    if _is_library(event.new_objfile):
        gdb.execute(f"handle {_FAULTS} nostop noprint pass", to_string=True)
        gdb.execute("set displaced-stepping off")  # it would run a copy with an outdated prefix
    if _is_library(event.new_objfile) or event.new_objfile.filename.endswith("/libepimesh-race.so"):
        with contextlib.suppress(gdb.error):  # a core that is only starting will see gdb by itself
            job.quietly("set {char}&epimesh_skips_hooks = 0")  # such loops have no breakpoints


def install() -> None:
    with job.hushed():
        _Fatal()
    gdb.events.new_objfile.connect(_on_new_objfile)
    gdb.events.cont.connect(_forget)
    if hasattr(gdb.events, "gdb_exiting"):
        gdb.events.gdb_exiting.connect(lambda _: _folder.cleanup())
    gdb.events.before_prompt.connect(refresh)
    # At a stop, gdb.execute would run the breakpoint's commands early, so the hook does the `set`.
    _IsCore()
    trust = 'eval "set trust-readonly-sections %d", $_epimesh_is_core()'
    for hooked in ("stop", "print", "output", "x"):
        gdb.execute(f"define hook-{hooked}\n{trust}\npython epimesh_sram.refresh()\nend")

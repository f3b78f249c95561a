"""SRAM's local addresses, which a core of the exact map reaches by way of faults (sim/chip/sram.h).

gdb lets those faults pass. It cannot read the addresses from the process, but it can read a file's
read-only sections instead. So while the core is stopped, a file holds a copy of its SRAM.
"""

import os
import struct
import tempfile
from typing import Any, Optional

import gdb

import epimesh_job as job
import epimesh_watch

_BEGIN, _END = 0x24, int("@SIM_SRAM_BYTES@")  # lower addresses are null pointers
_FAULTS = "SIGSEGV SIGBUS"

_folder = tempfile.TemporaryDirectory(prefix="epimesh-gdb-")


def _elf_file(content: bytes) -> bytes:
    """An i386 file whose only section lies at _BEGIN."""
    header, section, names = struct.Struct("<16s2H5I6H"), struct.Struct("<10I"), b"\0.sram\0"
    names_at = header.size + 3 * section.size
    executable, i386, program_bits, strings, allocated = 2, 3, 1, 3, 2
    return (
        header.pack(b"\x7fELF\1\1\1", executable, i386, 1, 0, 0, header.size, 0,
                    header.size, 0, 0, section.size, 3, 2)
        + bytes(section.size)
        + section.pack(1, program_bits, allocated, _BEGIN, names_at + len(names), len(content),
                       0, 0, 1, 0)
        + section.pack(0, strings, 0, 0, names_at, len(names), 0, 0, 1, 0)
        + names
        + content
    )


def _is_library(objfile: gdb.Objfile) -> bool:
    return os.path.basename(objfile.filename or "") == "libshmem-chip.so"


def _global_address(inferior: gdb.Inferior) -> Optional[int]:
    if not inferior.pid or not any(map(_is_library, inferior.progspace.objfiles())):
        return None
    return max(epimesh_watch.aliases_of(inferior.pid, _BEGIN), default=None)


def _copy(inferior: gdb.Inferior, address: int) -> None:
    path = os.path.join(os.path.realpath(_folder.name), f"sram-{inferior.num}")
    with open(path, "wb") as file:
        file.write(_elf_file(bytes(inferior.read_memory(address, _END - _BEGIN))))
    if path not in (each.filename for each in inferior.progspace.objfiles()):
        with job.staying_here():
            job.quietly(f"add-symbol-file {path}")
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


def install() -> None:
    with job.hushed():
        _Fatal()
    gdb.events.new_objfile.connect(_on_new_objfile)
    gdb.events.cont.connect(_forget)
    if hasattr(gdb.events, "gdb_exiting"):
        gdb.events.gdb_exiting.connect(lambda _: _folder.cleanup())
    gdb.events.before_prompt.connect(refresh)
    for hooked in ("stop", "print", "output", "x"):
        gdb.execute(f"define hook-{hooked}\npython epimesh_sram.refresh()\nend")

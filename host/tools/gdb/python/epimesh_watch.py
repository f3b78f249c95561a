"""Watches a symmetric variable for writes by any PE.

A watchpoint sees only its own process, through one address. Other PEs write through their mapping
of the owner's window, so each gets a watchpoint on every address that it has for those bytes.
"""

import contextlib
from typing import Any, Iterator, List, NamedTuple, Optional, Tuple

import gdb

import epimesh_job as job

_DEBUG_REGISTER_BYTES = 8
_SRAM_BYTES, _STACK_AT = int("@SIM_SRAM_BYTES@"), int("@SIM_STACK_AT@")


class Mapping(NamedTuple):
    begin: int
    end: int
    file: Tuple[str, str]  # device and inode
    offset: int


def _shared_mappings(pid: int) -> Iterator[Mapping]:
    with open(f"/proc/{pid}/maps", encoding="utf-8", errors="replace") as maps:
        for line in maps:
            span, access, offset, device, inode = line.split()[:5]
            begin, end = (int(each, 16) for each in span.split("-"))
            if access.endswith("s"):  # a core that has just started has the others' closed
                yield Mapping(begin, end, (device, inode), int(offset, 16))


def _place_of(pid: int, address: int) -> Optional[Tuple[Tuple[str, str], int]]:
    # A core's SRAM is not mapped at its local addresses, but its stack, in the same window, is.
    mapped = _STACK_AT if address < _SRAM_BYTES else address
    for each in _shared_mappings(pid):
        if each.begin <= mapped < each.end:
            return each.file, each.offset + address - each.begin
    return None


def _addresses(pid: int, file: Tuple[str, str], offset: int) -> Iterator[int]:
    for each in _shared_mappings(pid):
        if each.file == file and 0 <= offset - each.offset < each.end - each.begin:
            yield each.begin + offset - each.offset


def aliases_of(pid: int, address: int) -> List[int]:
    """Every address at which the process has that byte of shared memory mapped."""
    place = _place_of(pid, address)
    return list(_addresses(pid, *place)) if place else []


@contextlib.contextmanager
def _language_c() -> Iterator[None]:
    language = gdb.parameter("language")
    job.quietly("set language c")
    try:
        yield
    finally:
        job.quietly(f"set language {language}")


class Alias(NamedTuple):
    """One PE's address for the variable."""

    point: gdb.Breakpoint
    inferior: gdb.Inferior
    address: int


class Watch:
    def __init__(self, expression: str) -> None:
        value = gdb.parse_and_eval(expression)
        self.expression, self.owner, self.type = expression, job.current(), value.type
        place = None if value.address is None else _place_of(self.owner.pid, int(value.address))
        if not place:
            raise gdb.GdbError(f"{expression} is not symmetric; `watch` is enough for it.")
        if self.type.sizeof > 2 * _DEBUG_REGISTER_BYTES:
            raise gdb.GdbError(
                f"{expression} has {self.type.sizeof} bytes, too many for the CPU's watchpoints: "
                "watch one element."
            )
        self.last = str(value)
        self.aliases: List[Alias] = []
        try:
            with job.staying_here():
                for core in job.cores():
                    if core.pid:
                        self._watch_in(core, *place)
        except (gdb.error, gdb.GdbError):
            self.delete()
            raise

    def _watch_in(self, core: job.Core, file: Tuple[str, str], offset: int) -> None:
        job.select(core)
        with _language_c():
            for address in _addresses(core.pid, file, offset):
                point = gdb.Breakpoint(
                    f"*(char (*)[{self.type.sizeof}]){address:#x}",
                    gdb.BP_WATCHPOINT,
                    gdb.WP_WRITE,
                    internal=True,
                )
                point.silent = True
                self.aliases.append(Alias(point, gdb.selected_inferior(), address))

    def delete(self) -> None:
        for alias in self.aliases:
            if alias.point.is_valid():
                alias.point.delete()

    def report(self, hit: Alias) -> None:
        data = hit.inferior.read_memory(hit.address, self.type.sizeof)
        value = str(gdb.Value(bytes(data), self.type))
        print(f"\n{job.current()} wrote {self.expression} of PE {self.owner.pe}")
        print(f"Old value = {self.last}\nNew value = {value}")
        self.last = value

    def look_again(self) -> None:
        """A watchpoint stops at a change from what it saw last, and reads anew when enabled."""
        with job.staying_here(), _language_c():
            for alias in self.aliases:
                if alias.point.is_valid() and alias.inferior.pid:
                    job.switch(alias.inferior)
                    alias.point.enabled = False
                    alias.point.enabled = True


watches: List[Watch] = []


def _on_stop(event: Any) -> None:
    for watch in watches:
        hits = [each for each in watch.aliases if each.point in getattr(event, "breakpoints", ())]
        if hits:
            watch.report(hits[0])
            watch.look_again()
            job.show_users_frame()


def install() -> None:
    gdb.events.stop.connect(_on_stop)

"""Watches a symmetric variable for writes by any PE.

A watchpoint sees only its own process, through one address. Other PEs write through their mapping
of the owner's window, so each gets a watchpoint on every address that it has for those bytes.
"""

from typing import Any, Iterator, List, NamedTuple, Optional, Tuple

import gdb

import epimesh_job as job

_DEBUG_REGISTER_BYTES = 8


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
            if access == "rw-s":
                yield Mapping(begin, end, (device, inode), int(offset, 16))


def _place_of(pid: int, address: int) -> Optional[Tuple[Tuple[str, str], int]]:
    for each in _shared_mappings(pid):
        if each.begin <= address < each.end:
            return each.file, each.offset + address - each.begin
    return None


def _addresses(pid: int, file: Tuple[str, str], offset: int) -> Iterator[int]:
    for each in _shared_mappings(pid):
        if each.file == file and 0 <= offset - each.offset < each.end - each.begin:
            yield each.begin + offset - each.offset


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
        self.points: List[gdb.Breakpoint] = []
        self.addresses: List[int] = []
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
        language = gdb.parameter("language")
        job.quietly("set language c")
        try:
            for address in _addresses(core.pid, file, offset):
                point = gdb.Breakpoint(
                    f"*(char (*)[{self.type.sizeof}]){address:#x}",
                    gdb.BP_WATCHPOINT,
                    gdb.WP_WRITE,
                    internal=True,
                )
                point.silent = True
                self.points.append(point)
                self.addresses.append(address)
        finally:
            job.quietly(f"set language {language}")

    def delete(self) -> None:
        for point in self.points:
            if point.is_valid():
                point.delete()

    def report(self, point: gdb.Breakpoint) -> None:
        address = self.addresses[self.points.index(point)]
        data = gdb.selected_inferior().read_memory(address, self.type.sizeof)
        value = str(gdb.Value(bytes(data), self.type))
        print(f"\n{job.current()} wrote {self.expression} of PE {self.owner.pe}")
        print(f"Old value = {self.last}\nNew value = {value}")
        self.last = value
        # Each watchpoint stops at a change from what it saw last; enabling makes it look again.
        with job.staying_here():
            for each in self.points:
                if each.is_valid() and each is not point:
                    each.enabled = False
                    each.enabled = True


watches: List[Watch] = []


def _on_stop(event: Any) -> None:
    for watch in watches:
        hit = [point for point in getattr(event, "breakpoints", ()) if point in watch.points]
        if hit:
            watch.report(hit[0])
            job.show_users_frame()


def install() -> None:
    gdb.events.stop.connect(_on_stop)

"""A host program under gdb. Each core that it loads becomes a further inferior."""

import os
import struct
from typing import Any, List, Optional

import gdb

import epimesh_job as job

_TABLE = struct.Struct("<2I64i")  # epimesh_loaded_cores, in host/sdk/hal/debugger.c
_TABLE_COLS = 8

_target = "all"
_is_stepping = False
_step_end: Optional[gdb.Breakpoint] = None


def interlude(call: str) -> str:
    """A breakpoint's commands, for a call that ends with go_on. They are one block, because gdb
    drops the commands that follow one which attaches."""
    return f"silent\nif 1\npython {call}\nif $_epimesh_goes_on\ncontinue\nend\nend"


class _Loaded(gdb.Breakpoint):
    """gdb cannot attach while it decides whether to stop, so this stops and then goes on."""

    def __init__(self) -> None:
        super().__init__("epimesh_cores_loaded", internal=True)
        self.commands = interlude("epimesh_host.adopt_cores()")


def _read_table(host: gdb.Inferior) -> List[job.Core]:
    address = int(gdb.parse_and_eval("(unsigned long)&epimesh_loaded_cores"))
    host.write_memory(address, b"\1")  # is_followed
    _, side, *pids = _TABLE.unpack(bytes(host.read_memory(address, _TABLE.size)))
    places = ((*divmod(index, _TABLE_COLS), pid) for index, pid in enumerate(pids) if pid > 0)
    return [job.Core(0, row * side + col, row, col, pid, "loaded") for row, col, pid in places]


def adopt_cores() -> None:
    global _is_stepping
    host, was_stepping = gdb.selected_inferior(), _is_stepping
    before = {core.pid for core in job.cores()}
    job.note_loaded(_read_table(host))
    for inferior in gdb.inferiors():
        if not inferior.pid:
            job.quietly(f"remove-inferiors {inferior.num}")
    with job.staying_here():
        for core in job.cores():
            names = ("all", str(core.pe), f"{core.row},{core.col}")
            if core.pid and core.pid not in before and _target in names:
                job.select(core)
    _is_stepping = was_stepping  # attaching counts as a stop
    go_on()


def go_on() -> None:
    """After a stop of ours, which has cancelled any step. One in the host is taken up again when
    the present call returns, or else ends now."""
    global _step_end
    gdb.set_convenience_variable("_epimesh_goes_on", 1)
    if _is_stepping and not _step_end and job.host and job.host.pid:
        job.switch(job.host)
        frame = job.users_frame()
        if frame == gdb.newest_frame():
            gdb.set_convenience_variable("_epimesh_goes_on", 0)
            note_step(False)
            gdb.execute("frame")
            return
        with job.hushed():
            _step_end = gdb.Breakpoint(f"*{frame.pc():#x}", internal=True)
        _step_end.thread = gdb.selected_thread().global_num
        _step_end.commands = "silent\nnext"


def note_step(is_step: bool) -> None:
    global _is_stepping, _step_end
    _is_stepping = is_step and gdb.selected_inferior() == job.host
    if _step_end and _step_end.is_valid():
        _step_end.delete()
    _step_end = None


def _on_stop(event: Any) -> None:
    global _is_stepping
    points = getattr(event, "breakpoints", ())
    if _step_end in points or not points or any(each.visible for each in points):
        _is_stepping = False
        if _step_end and _step_end.is_valid():
            _step_end.enabled = False


def _report_status_on(descriptor: int) -> None:
    def on_exit(event: Any) -> None:
        if event.inferior == job.host:
            signal = gdb.convenience_variable("_exitsignal")
            status = getattr(event, "exit_code", 0 if signal is None else 128 + int(signal))
            os.write(descriptor, bytes([status % 256]))

    os.set_inheritable(descriptor, False)
    gdb.events.exited.connect(on_exit)


def start(target: str, status_descriptor: int) -> None:
    """Runs the program as far as main."""
    global _target
    _target = target
    job.host = gdb.selected_inferior()
    _report_status_on(status_descriptor)
    gdb.events.stop.connect(_on_stop)
    for command in ("next", "step", "until", "advance", "finish"):
        gdb.execute(f"define hook-{command}\npython epimesh_host.note_step(True)\nend")
    job.quietly("set breakpoint pending on")  # the cores' sources are not known yet
    job.quietly("set print inferior-events off")
    with job.hushed():
        _Loaded()
        first = gdb.Breakpoint("main", internal=True), gdb.Breakpoint("e_init", internal=True)
    try:
        for each in first:
            each.silent = True
        gdb.execute("run")
    finally:
        for each in first:
            each.delete()
    if job.host.pid:
        gdb.selected_thread().name = "host"
        print(f"The host, pid {job.host.pid}. Its cores join as it loads them.")
        job.show_users_frame()

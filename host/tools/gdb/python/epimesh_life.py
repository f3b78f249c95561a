"""The start and the end of PEs under gdb."""

import os
import signal
from typing import Any, List

import gdb

import epimesh_job as job

# With this oshrun asks a PE to flush its output and exit.
_QUIT_SIGNAL = f"SIG{signal.SIGRTMAX + int('@SIM_QUIT_SIGNAL@')}"


def _exists(function: str) -> bool:
    try:
        return bool(gdb.decode_line(function)[1])
    except gdb.error:
        return False


def _first_lines() -> List[str]:
    """Where a held PE first stops. A program may reach the library before main, or long after."""
    main = "MAIN__" if _exists("MAIN__") else "main"
    return [main, "shmem_init", "shmem_init_thread", "start_pes"]


def run_to_main(cores: List[job.Core], together: bool) -> None:
    """Lets each held PE go as far as main, or, together, all until the first is there."""
    with job.hushed():
        stops = [gdb.Breakpoint(name, internal=True) for name in _first_lines()]
    try:
        for stop in stops:
            stop.silent = True
        if together:
            job.quietly("continue")
            return
        job.quietly("set schedule-multiple off")
        for core in reversed(cores):
            job.select(core)
            job.quietly("continue")
    finally:
        for stop in stops:
            stop.delete()
        job.quietly("set schedule-multiple on")


def signal_detach_on(descriptor: int) -> None:
    """Tells oshrun to let the job run on, if gdb holds no PE when it quits."""

    def on_quit(_: Any) -> None:
        if not job.attached():
            os.write(descriptor, b".")

    os.set_inheritable(descriptor, False)
    if hasattr(gdb.events, "gdb_exiting"):
        gdb.events.gdb_exiting.connect(on_quit)


class _Exiting(gdb.Breakpoint):
    """Lets go of a PE that is about to exit, since gdb would stop all the others at its exit."""

    def __init__(self) -> None:
        super().__init__("_exit", internal=True, qualified=True)
        self.commands = "silent\npython epimesh_life.let_go()\ncontinue"

    def stop(self) -> bool:
        return len(job.attached()) > 1


def let_go() -> None:
    print(f"[PE {job.current().pe} is exiting]")
    job.quietly("detach")
    job.switch(job.attached()[0])


class _Reported(gdb.Breakpoint):
    """Stops a PE that has failed a check. One that crashed has stopped at its signal already."""

    def __init__(self) -> None:
        super().__init__("sim_debug_reported", internal=True)
        self.silent = True

    def stop(self) -> bool:
        return all(frame.type() != gdb.SIGTRAMP_FRAME for frame in job.frames())


def _on_stop(event: Any) -> None:
    if any(isinstance(point, _Reported) for point in getattr(event, "breakpoints", ())):
        print(f"\n{job.current()} has failed a check; the job ends when it goes on.")
        job.show_users_frame()


def install() -> None:
    with job.hushed():
        _Exiting()
        _Reported()
    gdb.events.stop.connect(_on_stop)
    job.quietly(f"handle {_QUIT_SIGNAL} nostop noprint pass")
    job.quietly("skip -rfunction ^p?shmemx?_")
    job.quietly("handle SIGCONT nostop noprint pass")

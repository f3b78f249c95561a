"""The start and the end of PEs under gdb."""

import os
import signal
from typing import Any, List, Optional

import gdb

import epimesh_host
import epimesh_job as job

# With this oshrun asks a PE to flush its output and exit.
_QUIT_SIGNAL = f"SIG{signal.SIGRTMAX + int('@SIM_QUIT_SIGNAL@')}"


_has_let_go = False  # since the last prompt
_stopped: Optional[gdb.InferiorThread] = None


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
        self.commands = epimesh_host.interlude("epimesh_life.let_go()")

    def stop(self) -> bool:
        return len(job.attached()) > 1 and gdb.selected_inferior() != job.host


def let_go() -> None:
    global _has_let_go, _stopped
    _has_let_go, _stopped = True, None
    print(f"[PE {job.current().pe} is exiting]")
    job.quietly("detach")
    job.switch(job.attached()[0])
    epimesh_host.go_on()


class _Reported(gdb.Breakpoint):
    """Stops a PE that has failed a check. One that crashed has stopped at its signal already."""

    def __init__(self) -> None:
        super().__init__("sim_debug_reported", internal=True)
        self.silent = True

    def stop(self) -> bool:
        return all(frame.type() != gdb.SIGTRAMP_FRAME for frame in job.frames())


def _return_to_stop() -> None:
    """After let_go, gdb may announce a stop in one inferior and then select the one it left."""
    global _has_let_go, _stopped
    if _has_let_go and _stopped and _stopped.is_valid() and _stopped != gdb.selected_thread():
        _stopped.switch()
    _has_let_go, _stopped = False, None


def _on_stop(event: Any) -> None:
    global _stopped
    _stopped = gdb.selected_thread()
    if any(isinstance(point, _Reported) for point in getattr(event, "breakpoints", ())):
        what = "it" if job.host else "the job"
        print(f"\n{job.current()} has failed a check; {what} ends when it goes on.")
        job.show_users_frame()
    elif getattr(event, "stop_signal", "") == "SIGINT":
        job.show_users_frame()


def install() -> None:
    with job.hushed():
        _Exiting()
        _Reported()
    gdb.events.stop.connect(_on_stop)
    gdb.events.before_prompt.connect(_return_to_stop)
    job.quietly(f"handle {_QUIT_SIGNAL} nostop noprint pass")
    job.quietly("skip -rfunction ^p?shmemx?_")
    for folder in ("sim/chip/elib", "host/sdk/hal", "host/sdk/coprthr"):
        job.quietly(f"skip -gfile {folder}/*.c")
    job.quietly("handle SIGCONT nostop noprint pass")

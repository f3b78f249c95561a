"""The start and the end of PEs under gdb."""

import os
import signal
from typing import Any, List

import gdb

import epimesh_job as job

# With this oshrun asks a PE to flush its output and exit.
_QUIT_SIGNAL = f"SIG{signal.SIGRTMAX - 2}"


def _first_lines() -> List[str]:
    """Where a held PE first stops. A program may reach the library before main, or long after."""
    if any(frame.name() in ("dlopen", "___dlopen", "_dl_open") for frame in job.frames()):
        entries = []
    else:
        fortran = gdb.lookup_static_symbol("MAIN__") or gdb.lookup_global_symbol("MAIN__")
        entries = ["MAIN__" if fortran else "main"]
    return entries + ["shmem_init", "shmem_init_thread", "start_pes"]


def run_to_main(cores: List[job.Core]) -> None:
    """Lets each held PE go as far as main, one at a time so that none runs past it."""
    job.quietly("set schedule-multiple off")
    stops = [gdb.Breakpoint(name, internal=True) for name in _first_lines()]
    try:
        for stop in stops:
            stop.silent = True
        for core in cores:
            job.select(core)
            job.quietly("continue")
    finally:
        for stop in stops:
            stop.delete()
        job.quietly("set schedule-multiple on")


def say_farewell_on(descriptor: int) -> None:
    """Tells oshrun to let the job run on, if gdb holds no PE when it quits."""

    def on_quit(_: Any) -> None:
        if not job.attached():
            os.write(descriptor, b".")

    os.set_inheritable(descriptor, False)
    if hasattr(gdb.events, "gdb_exiting"):
        gdb.events.gdb_exiting.connect(on_quit)


def after_stop() -> None:
    """One PE's exit is no reason to stop the others."""
    others = job.attached()
    if not gdb.selected_inferior().pid and others:
        job.switch(others[0])
        gdb.set_convenience_variable("_mesh_goes_on", 1)
    else:
        gdb.set_convenience_variable("_mesh_goes_on", 0)


def install() -> None:
    job.quietly(f"handle {_QUIT_SIGNAL} nostop noprint pass")
    job.quietly("handle SIGCONT nostop noprint pass")
    gdb.execute(
        "define hook-stop\n"
        "python epimesh_life.after_stop()\n"
        "if $_mesh_goes_on\n"
        "continue\n"
        "end\n"
        "end"
    )

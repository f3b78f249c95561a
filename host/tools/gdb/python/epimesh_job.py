"""The PEs of the job that gdb is on, and their inferiors."""

import contextlib
import os
import re
import subprocess
import sys
from typing import Dict, Iterator, List, NamedTuple, Optional

import gdb


class Core(NamedTuple):
    job: int
    pe: int
    row: int
    col: int
    pid: int  # 0 once it has exited
    state: str

    def __str__(self) -> str:
        return f"PE {self.pe} (row {self.row}, col {self.col})"


_OUR_SOURCE = re.compile(
    r"(^|/)(host/(sdk|util|control)|sim/(abi|chip|compat|segment|token|util)|libshmem/heap)/"
)

host: Optional[gdb.Inferior] = None  # if gdb runs a host program
_loaded: List[Core] = []  # by it, numbered over the whole chip
_job: Optional[int] = None
_known: Dict[int, Core] = {}  # by pid


@contextlib.contextmanager
def hushed() -> Iterator[None]:
    """Silences gdb. Capturing a command's output misses what it says of stops and switches."""
    sys.stdout.flush()
    saved = [(each, os.dup(each)) for each in (1, 2)]
    with open(os.devnull, "wb") as null:
        for each, _ in saved:
            os.dup2(null.fileno(), each)
    try:
        yield
    finally:
        gdb.flush()
        for each, copy in saved:
            os.dup2(copy, each)
            os.close(copy)


def quietly(command: str) -> None:
    with hushed():
        gdb.execute(command, to_string=True)


def _epimesh() -> str:
    beside = os.path.join(os.path.dirname(__file__), "../../../bin/epimesh")
    return beside if os.access(beside, os.X_OK) else "epimesh"


def ask_epimesh(*arguments: str) -> str:
    try:
        answer = subprocess.run(
            [_epimesh(), *arguments],
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
            check=False,
        )
    except OSError as error:
        raise gdb.GdbError(f"Cannot run epimesh: {error.strerror}.") from error
    if answer.stderr and not answer.stdout:
        raise gdb.GdbError(answer.stderr.strip())
    return answer.stdout


def listed(name: str) -> List[Core]:
    """The job with this name, or with a PE of this pid, as its daemon has it."""
    found = []
    for line in ask_epimesh("ps", "--list", name).splitlines()[1:]:
        number, pe, row, col, pid, state = line.split()
        found.append(Core(int(number), int(pe), int(row), int(col), int(pid), state))
    return found


def note_loaded(loaded: List[Core]) -> None:
    _loaded[:] = loaded
    _known.update((core.pid, core) for core in loaded)


def cores(job: Optional[str] = None) -> List[Core]:
    """Unless a job is or was named, it is that of the current process."""
    global _job
    if host and not job:
        return [
            each if os.path.exists(f"/proc/{each.pid}/exe") else each._replace(pid=0, state="exited")
            for each in _loaded
        ]
    name = job or _job or gdb.selected_inferior().pid
    if not name:
        raise gdb.GdbError("Attach to a PE first.")
    found = listed(str(name))
    _job = found[0].job if found else _job
    _known.update((core.pid, core) for core in found if core.pid)
    return found


def find(text: str, among: List[Core]) -> Core:
    for core in among:
        if text.replace(" ", "") in (str(core.pe), f"{core.row},{core.col}"):
            return core
    if host:
        raise gdb.GdbError(f"The host has loaded no core {text}: `mesh` lists those that it has.")
    raise gdb.GdbError(f"{text} is no PE: give a number from 0 to {len(among) - 1}, or ROW,COL.")


def current() -> Core:
    pid = gdb.selected_inferior().pid
    if pid not in _known:
        cores()
    if pid not in _known:
        raise gdb.GdbError("The current inferior is no PE; choose one with `pe`.")
    return _known[pid]


def attached() -> List[gdb.Inferior]:
    return sorted((each for each in gdb.inferiors() if each.pid), key=lambda each: int(each.num))


def inferior_of(core: Core) -> Optional[gdb.Inferior]:
    return next((each for each in attached() if each.pid == core.pid), None)


def switch(inferior: gdb.Inferior) -> None:
    min(inferior.threads(), key=lambda thread: int(thread.num)).switch()


def select(core: Core) -> None:
    """Makes the core current, and attaches to it if need be."""
    if not core.pid:
        raise gdb.GdbError(f"PE {core.pe} has exited.")
    inferior = inferior_of(core)
    if inferior:
        switch(inferior)
        return
    if gdb.selected_inferior().pid:
        quietly("add-inferior")
        quietly(f"inferior {max(each.num for each in gdb.inferiors())}")
    ask_epimesh("untrace", str(core.pid))
    try:
        quietly(f"attach {core.pid}")
    except gdb.error as error:
        raise gdb.GdbError(f"Cannot attach to PE {core.pe}: {error}") from error
    switch(gdb.selected_inferior())
    gdb.selected_thread().name = f"PE {core.pe}"
    # A PE that ran alone would wait for the others for ever.
    quietly("set schedule-multiple on")


@contextlib.contextmanager
def staying_here() -> Iterator[None]:
    """Comes back to the current thread and frame."""
    thread = gdb.selected_thread()
    depth = 0
    frame = gdb.selected_frame().newer() if thread else None
    while frame:
        frame, depth = frame.newer(), depth + 1
    try:
        yield
    finally:
        if thread and thread.is_valid():
            thread.switch()
            quietly(f"select-frame {depth}")


def frames() -> Iterator[gdb.Frame]:
    frame = gdb.newest_frame()
    while frame:
        yield frame
        frame = frame.older()


def _is_library(frame: gdb.Frame) -> bool:
    name = str(frame.name() or "")
    home = os.path.basename(gdb.solib_name(frame.pc()) or "")
    return home.startswith("libshmem.") or name.startswith(("shmem_", "pshmem_", "shmemx_"))


def library_call() -> Optional[gdb.Frame]:
    """The outermost frame of the library, if the thread is in it."""
    return next((frame for frame in reversed(list(frames())) if _is_library(frame)), None)


def _is_users(frame: gdb.Frame) -> bool:
    """e-hal, and a part of e-lib, may be linked into the program itself."""
    name, source = frame.name(), frame.find_sal().symtab
    if not name or gdb.solib_name(frame.pc()) or frame.type() == gdb.SIGTRAMP_FRAME:
        return False
    if source:
        return not _OUR_SOURCE.search(source.filename)
    return not name.startswith(("e_", "ee_", "hal_", "host_", "sim_", "__"))


def users_frame() -> gdb.Frame:
    """The caller of the library, or else the innermost frame of the program's own file."""
    call = library_call()
    if call and call.older():
        return call.older()
    return next(filter(_is_users, frames()), gdb.newest_frame())


def whereabouts() -> str:
    frame, call = users_frame(), library_call()
    if not call and not _is_users(frame):
        return "outside the program's own code"
    inner = frame.newer()
    if not call and inner and str(inner.name()).startswith(("e_", "ee_", "coprthr_")):
        call = inner
    line = frame.find_sal()
    text = str(frame.name() or "??")
    if line.symtab:
        text += f" at {os.path.basename(line.symtab.filename)}:{line.line}"
    return f"{text}, in {call.name()}" if call else text


def show_users_frame() -> None:
    users_frame().select()
    gdb.execute("frame")

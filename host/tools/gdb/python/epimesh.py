"""The mesh's commands for gdb. oshrun --gdb and epimesh gdb load them; elsewhere, `source` this."""

import os
import sys

import gdb

sys.path.insert(0, os.path.dirname(os.path.realpath(__file__)))
sys.dont_write_bytecode = True

import epimesh_host
import epimesh_job as job
import epimesh_life
import epimesh_sram
import epimesh_watch


class Command(gdb.Command):
    name = ""

    def __init__(self) -> None:
        super().__init__(self.name, gdb.COMMAND_USER, gdb.COMPLETE_EXPRESSION)

    def invoke(self, argument: str, from_tty: bool) -> None:
        self.dont_repeat()
        try:
            self.run(argument.strip())
        except gdb.error as error:
            raise gdb.GdbError(str(error)) from error

    def run(self, argument: str) -> None:
        raise NotImplementedError


class Mesh(Command):
    """List the job's PEs: place, pid, and where each one that gdb holds is."""

    name = "mesh"

    def run(self, argument: str) -> None:
        here = gdb.selected_inferior().pid
        print("    PE  Row,col      Pid  Where")
        with job.staying_here():
            if job.host and job.host.pid:
                job.switch(job.host)
                mark = "*" if job.host.pid == here else " "
                print(f"{mark} host  {'':7}  {job.host.pid:>7}  {job.whereabouts()}")
            for core in job.cores():
                where = core.state
                if job.inferior_of(core):
                    job.select(core)
                    where = job.whereabouts()
                mark = "*" if here and core.pid == here else " "
                place = f"{core.row},{core.col}"
                print(f"{mark} {core.pe:4}  {place:7}  {core.pid or '-':>7}  {where}")


class Pe(Command):
    """Switch to a PE, attaching to it if need be, and select the program's own frame.
Usage: pe [NUMBER | ROW,COL]"""

    name = "pe"

    def run(self, argument: str) -> None:
        if argument:
            core = job.find(argument, job.cores())
            with job.staying_here():
                job.select(core)
            job.select(core)
            job.users_frame().select()
        print(f"{job.current()}, pid {job.current().pid}")
        gdb.execute("frame")


class Host(Command):
    """Switch to the host program, and select its own frame."""

    name = "host"

    def run(self, argument: str) -> None:
        if not job.host or not job.host.pid:
            raise gdb.GdbError("No host program is running in this gdb.")
        job.switch(job.host)
        job.show_users_frame()


class PeRegisters(Command):
    """Show the chip's registers of the current PE: all, or the one named.
Usage: pe-registers [NAME]"""

    name = "pe-registers"

    def run(self, argument: str) -> None:
        pid = job.current().pid
        if not epimesh_sram.is_core(gdb.selected_inferior()):
            raise gdb.GdbError("Only a program built with --chip or e-gcc has the chip's registers.")
        core = next(each for each in job.listed(str(pid)) if each.pid == pid)
        place = ["0xf0000", "4096"]
        if argument:  # with the prefix, a name is not taken for a variable's
            place = [f"E_REG_{argument.upper().replace('E_REG_', '')}", "4"]
        print(job.ask_epimesh("peek", str(pid), str(core.pe), *place), end="")


class PePrint(Command):
    """Print an expression on every PE, in the program's own frame.
Usage: pe-print EXPRESSION"""

    name = "pe-print"

    def run(self, argument: str) -> None:
        if not argument:
            raise gdb.GdbError("Usage: pe-print EXPRESSION")
        with job.staying_here():
            for core in job.cores():
                try:
                    job.select(core)
                    job.users_frame().select()
                    text = gdb.execute(f"output {argument}", to_string=True)
                except (gdb.error, gdb.GdbError) as error:
                    text = f"<{error}>"
                print(f"PE {core.pe}: {text}")


class PeWatch(Command):
    """Stop in whichever PE changes a symmetric variable of the current PE.
Usage: pe-watch EXPRESSION"""

    name = "pe-watch"

    def run(self, argument: str) -> None:
        if not argument:
            raise gdb.GdbError("Usage: pe-watch EXPRESSION")
        watch = epimesh_watch.Watch(argument)
        epimesh_watch.watches.append(watch)
        print(f"Watching {argument} of PE {watch.owner.pe} for writes by any PE.")


class PeUnwatch(Command):
    """Delete all that pe-watch has set."""

    name = "pe-unwatch"

    def run(self, argument: str) -> None:
        while epimesh_watch.watches:
            epimesh_watch.watches.pop().delete()


class MeshAttach(Command):
    """Attach to one PE of a running job, or to all.
Usage: mesh-attach JOB NUMBER | ROW,COL | all"""

    name = "mesh-attach"

    def run(self, argument: str) -> None:
        # When it holds the PEs before main, oshrun adds a descriptor and how to start them.
        words = argument.split()
        if len(words) not in (2, 4):
            raise gdb.GdbError("Usage: mesh-attach JOB NUMBER | ROW,COL | all")
        cores = job.cores(words[0])
        chosen = [each for each in cores if each.pid] if words[1] == "all" else []
        chosen = chosen or [job.find(words[1], cores)]
        for core in chosen:
            job.select(core)
        job.select(chosen[0])
        if len(words) == 4:
            epimesh_life.signal_detach_on(int(words[2]))
            epimesh_life.run_to_main(chosen, together=words[3] == "together")
        if gdb.selected_inferior().pid:
            gdb.execute(f"pe {job.current().pe}")
        else:
            print("The PE has ended before main.")


class MeshHost(Command):
    """Run a host program as far as main, and attach to the cores that it loads. For oshrun.
Usage: mesh-host NUMBER | ROW,COL | all  DESCRIPTOR"""

    name = "mesh-host"

    def run(self, argument: str) -> None:
        words = argument.split()
        if len(words) != 2:
            raise gdb.GdbError("Usage: mesh-host NUMBER | ROW,COL | all  DESCRIPTOR")
        epimesh_host.start(words[0], int(words[1]))


class PeNumber(gdb.Function):
    """The number of the current PE, as in: break halo.c:40 if $pe() == 3"""

    def __init__(self) -> None:
        super().__init__("pe")

    def invoke(self) -> int:
        return -1 if gdb.selected_inferior() == job.host else job.current().pe


def rebind_conditions() -> None:
    """gdb binds a new condition's locals to the current inferior in all of them. Setting the
    search path has it look the breakpoints up again, each time for one inferior, and rightly."""
    if len(job.attached()) < 2 or not any(point.condition for point in gdb.breakpoints()):
        return
    with job.staying_here():
        for inferior in job.attached():
            job.switch(inferior)
            job.quietly(f"set solib-search-path {gdb.parameter('solib-search-path') or ''}")


for hooked in ("break", "tbreak", "hbreak", "condition"):
    gdb.execute(f"define hookpost-{hooked}\npython rebind_conditions()\nend")
for command in Command.__subclasses__():
    command()
PeNumber()
epimesh_life.install()
epimesh_sram.install()
epimesh_watch.install()

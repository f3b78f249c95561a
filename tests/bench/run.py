#!/usr/bin/env python3
"""Runs the benchmark in turn on Epimesh, Open MPI and bare processes; prints medians and ratios."""

import argparse
import functools
import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections import defaultdict
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

HERE = Path(__file__).resolve().parent
TOP = HERE.parent.parent
OPEN_MPI = Path("/usr/bin")
PAIR_WORKS = ["put", "get", "fetch_add", "n_pes", "put_global", "put_large", "barrier"]
GROUP_WORKS = ["barrier", "sum", "broadcast", "ring", "lock"]
PLANS: list[tuple[int, list[str]]] = [
    (16, []), (64, []), (2, PAIR_WORKS), (16, GROUP_WORKS), (64, GROUP_WORKS)]
# Compared with an earlier commit only. `compute` must come before anything calls shmem_ptr.
CROWDED_WORKS = ["get", "random_add", "compute", "compute_after_ptr", "plain_ring", "mailboxes"]
HALO_VARIANTS = ["", "--race", "--profile", "--seed 1"]
EXPLORED_SEEDS = 50

Figures = dict[str, float]
Trial = Callable[[], Figures]


class Failure(Exception):
    """A command has failed."""


def run(*command: object, stream: str = "stdout") -> Figures:
    """The "NAME NUMBER" lines that a command prints, and its whole time as "start"."""
    start = time.perf_counter()
    done = subprocess.run([str(word) for word in command], text=True, stdin=subprocess.DEVNULL,
                          stdout=subprocess.PIPE if stream == "stdout" else subprocess.DEVNULL,
                          stderr=subprocess.PIPE, check=False)
    figures = {"start": time.perf_counter() - start}
    if done.returncode != 0:
        raise Failure(f"{' '.join(done.args)}: status {done.returncode}\n{done.stderr}")
    for words in map(str.split, getattr(done, stream).splitlines()):
        if len(words) == 2:
            figures[words[0]] = float(words[1])
    return figures


def duration(seconds: float | None) -> str:
    if seconds is None:
        return "-"
    scale, unit = next((s, u) for s, u in ((1, "s"), (1e3, "ms"), (1e6, "us"), (1e9, "ns"))
                       if seconds * s >= 1 or u == "ns")
    return f"{seconds * scale:.3g} {unit}"


def ratio(over: float | None, under: float | None) -> str:
    return f"{over / under:.2f}" if over and under else "-"


def table(*headings: str) -> None:
    print()
    row(*headings)
    print("|" + "---|" * len(headings))


def row(*cells: object) -> None:
    print("| " + " | ".join(map(str, cells)) + " |", flush=True)


class Bench:
    def __init__(self, build: Path, scratch: Path, runs: int, name: str = "") -> None:
        self.bin, self.scratch, self.runs, self.name = build / "bin", scratch, runs, name
        self.earlier: Bench | None = None
        self.bench = self.compile(self.bin / "oshcc", HERE / "bench.c", "bench")
        self.strain = self.compile(self.bin / "oshcc", HERE / "strain.c", "strain")
        self.hello = self.compile(self.bin / "oshcc", TOP / "examples/hello.c", "hello")
        self.floor = self.compile("cc", HERE / "floor.c", "floor", "-O3")

    def compile(self, compiler: Path | str, source: Path, name: str, *flags: str) -> Path:
        run(compiler, "-O2", "-g", "-D_GNU_SOURCE", source, "-o", self.scratch / name, *flags, "-lm")
        return self.scratch / name

    def medians(self, *trials: Trial) -> list[Figures]:
        """The trials take turns, so that a change in the machine's load meets them all."""
        samples: list[dict[str, list[float]]] = [defaultdict(list) for _ in trials]
        for _ in range(self.runs):
            for trial, found in zip(trials, samples):
                for name, value in trial().items():
                    found[name].append(value)
        return [{name: statistics.median(v) for name, v in found.items()} for found in samples]

    def ours(self, pes: int, *words: object) -> Trial:
        return lambda: run(self.bin / "oshrun", "-np", pes, *words)

    def bare(self, pes: int, *works: str) -> Trial:
        return lambda: run(self.floor, pes, *works)

    def if_able(self, make: Callable[["Bench"], Trial]) -> Trial:
        """For an earlier commit, which may lack an option."""
        trial = functools.cache(lambda: make(self))

        def attempt() -> Figures:
            try:
                return trial()()
            except Failure as failure:
                print(f"{self.name} cannot run {failure}", file=sys.stderr)
                return {}
        return attempt

    def peer(self) -> None:
        version = subprocess.run(f"{OPEN_MPI}/oshcc --showme:version", shell=True, text=True,
                                 capture_output=True, check=False)
        if "Open SHMEM" not in version.stdout + version.stderr:
            sys.exit("Open MPI is missing: run scripts/setup test")
        theirs = self.compile(OPEN_MPI / "oshcc", HERE / "bench.c", "theirs")

        def open_mpi(pes: int, *works: str) -> Trial:
            return lambda: run(TOP / "tests/bench/without-network", "env", "UCX_TLS=sm,self",
                               OPEN_MPI / "oshrun", "--allow-run-as-root", "--oversubscribe",
                               "--mca", "memory", "^patcher", "-np", pes, theirs, *works)

        earlier = [self.earlier] if self.earlier else []
        table("Work", "PEs", "Epimesh", "Open MPI", "Floor", "Times faster than Open MPI",
              *(f"Than {side.name}" for side in earlier))
        for pes, works in PLANS:
            ours, *olds, peer, floor = self.medians(
                self.ours(pes, self.bench, *works),
                *(side.if_able(lambda old: old.ours(pes, old.bench, *works)) for side in earlier),
                open_mpi(pes, *works), self.bare(pes, *works))
            for work in works or ["start"]:
                row(work, pes, duration(ours[work]), duration(peer[work]), duration(floor.get(work)),
                    *(ratio(other.get(work), ours[work]) for other in (peer, *olds)))

    def scale(self) -> None:
        table("Work", "PEs", "Epimesh", "Floor", "Times the floor", "Growth from 64 PEs",
              "The floor's growth")
        for works in ([], GROUP_WORKS[:3]):
            found = {pes: self.medians(self.ours(pes, self.bench, *works), self.bare(pes, *works))
                     for pes in (64, 1024)}
            for work in works or ["start"]:
                ours, floor = (figures[work] for figures in found[1024])
                row(work, 1024, duration(ours), duration(floor), ratio(ours, floor),
                    ratio(ours, found[64][0][work]), ratio(floor, found[64][1][work]))
        for pes, works in ((1024, ["alltoall", "put_to_all"]), (4096, GROUP_WORKS[:3])):
            once = self.ours(pes, self.bench, *works)()
            for work in works:
                row(work, pes, duration(once[work]), "-", "-", "-", "-")

    def resources(self) -> None:
        table("Load", "Figure")
        for name, size in self.ours(1024, self.strain, "memory")().items():
            if name != "start":
                row(f"memory of 1024 PEs after {name}", f"{size / 2**20:.0f} MiB")
        few, many = self.medians(*(self.ours(1, self.strain, "blocks", n) for n in (100, 100000)))
        for work in ("malloc", "put"):
            row(f"{work} among 100 / 100,000 live blocks",
                f"{duration(few[work])} / {duration(many[work])}")
        relay = run(self.bin / "oshrun", self.strain, "output", 1024, stream="stderr")
        row("1 GiB of output from 16 PEs",
            f"{duration(relay['start'])}, with {relay['daemon_peak'] / 2**20:.1f} MiB in the daemon")
        for kind in ("barrier", "wait_until"):
            shares = (self.ours(pes, self.strain, "idle", kind)()["share"] for pes in (2, 16, 1024))
            row(f"CPU used by 2 / 16 / 1024 PEs in {kind} for a sleeping one",
                " / ".join(f"{share:.1%}" for share in shares))

    def sharing(self) -> None:
        def two_at_once(trial: Trial) -> Figures:
            with ThreadPoolExecutor() as pool:
                first, second = pool.submit(trial), pool.submit(trial)
                return {name: max(v, second.result()[name]) for name, v in first.result().items()}

        def beside_a_busy_loop(trial: Trial) -> Figures:
            with subprocess.Popen(["sh", "-c", "while :; do :; done"]) as hog:
                try:
                    return trial()
                finally:
                    hog.kill()

        table("Work", "PEs", "Alone", "Times as long: two jobs at once", "On one CPU",
              "Beside a busy loop")
        cpu = min(os.sched_getaffinity(0))
        for pes in (2, 16):
            words = (self.bin / "oshrun", "-np", pes, self.bench, *GROUP_WORKS)
            job = self.ours(pes, *words[3:])
            alone, *shared = self.medians(job, lambda: two_at_once(job),
                                          lambda: run("taskset", "-c", cpu, *words),
                                          lambda: beside_a_busy_loop(job))
            for work in GROUP_WORKS:
                row(work, pes, duration(alone[work]), *(ratio(s[work], alone[work]) for s in shared))

    def halo(self, variant: str, size: int, steps: int) -> Trial:
        race = variant == "--race"
        program = self.compile(self.bin / "oshcc", TOP / "examples/halo.c",
                               *(["halo-race", "--race"] if race else ["halo"]))
        options = {"--profile": ["--profile", self.scratch / "profile"], "--seed 1": ["--seed", 1]}
        return self.ours(16, *options.get(variant, []), program, size, steps)

    def spin(self) -> Trial:
        return self.ours(16, self.compile(self.bin / "oshcc", HERE / "spin.c", "spin-cores",
                                          "--chip=e16", "-DON_CORES"))

    def tools(self) -> None:
        table("Halo example on 16 PEs: size, steps", "Time", "Times as long with `--race`",
              "With `--profile`", "With `--seed 1`")
        for size, steps in ((256, 100), (512, 500)):
            alone, *others = self.medians(*(self.halo(v, size, steps) for v in HALO_VARIANTS))
            row(f"{size}, {steps}", duration(alone["start"]),
                *(ratio(other["start"], alone["start"]) for other in others))

    def spinning(self) -> None:
        bare = self.compile("cc", HERE / "spin.c", "spin-bare")
        ours, floor = self.medians(self.spin(), lambda: run(bare, 16))
        table("Barrier on 16 cores of the exact map", "Epimesh", "Bare processes that spin",
              "Times faster")
        for work in ("e_barrier", "spin", "scan"):
            alone = floor.get(work, floor["spin"])
            row(work, duration(ours[work]), duration(alone), ratio(alone, ours[work]))

    def product(self, *flags: str) -> Trial:
        """Its loops are aligned, or where each lies would decide."""
        at_addresses, in_variables = (
            self.ours(1, self.compile(self.bin / "oshcc", HERE / "product.c",
                                      "product" + place + "".join(flags), "--chip=e16",
                                      "-falign-loops=64", place, *flags))
            for place in ("-UIN_VARIABLES", "-DIN_VARIABLES"))
        return lambda: at_addresses() | in_variables()

    def addresses(self) -> None:
        (times,) = self.medians(self.product("--no-hooks"))
        table("Product of 32x32 floats on a core, with `--no-hooks`", "Time",
              "Times as long as at global addresses")
        for name, place in (("literal", "at literal addresses"), ("global", "at global addresses"),
                            ("variables", "in variables")):
            row(place, duration(times[name]), ratio(times[name], times["global"]))

    def hooks(self) -> None:
        table("Product of 32x32 floats on a core", "With `--no-hooks`", "With hooks", "Times as long")
        for level in ("-O2", "-O3"):
            bare, hooked = self.medians(self.product(level, "--no-hooks"), self.product(level))
            for name in ("literal", "variables"):
                row(f"{level}, {name}", duration(bare[name]), duration(hooked[name]),
                    ratio(hooked[name], bare[name]))

    def beside(self, earlier: "Bench", plans: list[tuple[int, list[str]]]) -> None:
        """Each build runs programs that it compiled itself, from today's sources."""
        def compare(pes: int, trial: Callable[[Bench], Trial], labels: dict[str, str]) -> None:
            now, then = self.medians(trial(self), earlier.if_able(trial))
            for key, label in labels.items():
                row(label, pes, duration(now[key]), duration(then.get(key)),
                    ratio(then.get(key), now[key]))

        table("Work", "PEs", "Now", earlier.name, "Times faster")
        for pes, works in [*plans, (1024, []), (1024, GROUP_WORKS[:3]), (16, CROWDED_WORKS)]:
            compare(pes, lambda side: side.ours(pes, side.bench, *works),
                    {work: work for work in works or ["start"]})
        compare(16, lambda side: side.ours(16, "--explore", EXPLORED_SEEDS, side.hello),
                {"start": f"`--explore {EXPLORED_SEEDS}` of hello"})
        for variant in HALO_VARIANTS:
            compare(16, lambda side: side.halo(variant, 512, 500),
                    {"start": "halo 512 500" + (variant and f" with `{variant}`")})
        compare(1, lambda side: side.ours(1, side.strain, "blocks", 100000),
                {work: f"{work} among 100,000 live blocks" for work in ("malloc", "put")})
        compare(16, Bench.spin, {work: f"{work} on the exact map" for work in ("e_barrier", "spin")})


def build_of(earlier: str, build: Path) -> Path:
    """A build tree as it is; a commit is built once, below this build."""
    if (Path(earlier) / "bin/oshrun").exists():
        return Path(earlier).resolve()
    found = subprocess.run(["git", "-C", TOP, "rev-parse", "-q", "--verify", earlier + "^{commit}"],
                           text=True, capture_output=True, check=False)
    if found.returncode != 0:
        sys.exit(f"'{earlier}' is neither a build tree nor a commit")
    tree = build / "earlier" / found.stdout.strip()
    if not tree.exists():
        run("git", "clone", "-q", "--no-checkout", TOP, tree)
    run("git", "-C", tree, "checkout", "-q", tree.name)
    print(f"building {earlier} in {tree}", file=sys.stderr)
    run("env", "-u", "MAKEFLAGS", f"EPIMESH_BUILD={tree}/build", tree / "scripts/build")
    return tree / "build"


SECTIONS = {section.__name__: section for section in (
    Bench.peer, Bench.scale, Bench.resources, Bench.sharing, Bench.tools, Bench.spinning,
    Bench.addresses, Bench.hooks)}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--build", type=Path, default=TOP / "build", help="the build tree")
    parser.add_argument("--runs", type=int, default=5, help="how many runs each median is of")
    parser.add_argument("sections", nargs="*", help=f"of {', '.join(SECTIONS)}; by default all")
    parser.add_argument("--against", metavar="COMMIT",
                        help="compare with this commit, or build tree, before any named sections")
    options = parser.parse_args()
    if options.runs < 1 or not set(options.sections) <= set(SECTIONS):
        parser.error(f"the sections are {', '.join(SECTIONS)}, and the runs at least 1")
    print(f"{len(os.sched_getaffinity(0))} CPUs; medians of {options.runs} runs")
    with tempfile.TemporaryDirectory() as scratch:
        bench = Bench(options.build.resolve(), Path(scratch), options.runs)
        if options.against:
            (theirs := Path(scratch) / "earlier").mkdir()
            bench.earlier = Bench(build_of(options.against, options.build.resolve()), theirs,
                                  options.runs, options.against)
            bench.beside(bench.earlier, [] if "peer" in options.sections else PLANS)
        for name in options.sections or ([] if options.against else SECTIONS):
            SECTIONS[name](bench)


if __name__ == "__main__":
    try:
        main()
    except Failure as error:
        sys.exit(str(error))

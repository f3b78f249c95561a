#!/usr/bin/env python3
"""Does a pass here mean a pass on the chip?

For each seed, finds the highest setting at which that program of programs.py passes under
`oshrun --strict`. It then runs the chip's image at that setting, where it must pass too, and at a
seeded one up to 256 bytes higher, where a pass shows how cautious the checks are.
"""
import argparse
import json
import random
import shlex
import subprocess
import sys
import tempfile
from collections import Counter
from pathlib import Path

from programs import generate, with_knob

SRAM_BYTES = 0x8000
MOST_BEYOND = 256


def run(*command: object) -> tuple[int, str]:
    done = subprocess.run([str(word) for word in command], stdin=subprocess.DEVNULL,
                          stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True,
                          errors="replace", check=False)
    return done.returncode, done.stdout


class Trial:
    def __init__(self, options: argparse.Namespace, seed: int, folder: Path) -> None:
        self.options, self.folder, self.program = options, folder, generate(seed)
        (folder / "program.c").write_text(self.program.source)
        self.native = self.build("--chip=e16")
        self.image = self.build("--hardware") if options.chip else b""

    def build(self, mode: str) -> bytes:
        status, output = run(self.options.bin / "oshcc", mode, self.folder / "program.c",
                             *self.program.flags, "-o", self.folder / "built")
        if status != 0:
            raise ChildProcessError(output)
        return (self.folder / "built").read_bytes()

    def set_to(self, built: bytes, knob: int) -> Path:
        path = self.folder / "program"
        path.unlink(missing_ok=True)
        path.write_bytes(with_knob(built, knob))
        path.chmod(0o755)
        return path

    def fault_here(self, knob: int) -> str | None:
        findings = self.folder / "findings"
        status, _ = run(self.options.bin / "oshrun", "--strict", "--findings", findings, "--mesh",
                        f"1x{self.program.cores}", self.set_to(self.native, knob))
        results = json.loads(findings.read_text())["runs"][0]["results"]
        return None if status == 0 else results[0]["ruleId"] if results else f"status {status}"

    def status_there(self, knob: int) -> int:
        return run(*(word.format(cores=self.program.cores, image=self.set_to(self.image, knob))
                     for word in shlex.split(self.options.chip)))[0]

    def highest_pass(self) -> int:
        """-1 if there is none."""
        passes, fails = -1, SRAM_BYTES
        while fails - passes > 1:
            middle = (passes + fails) // 2
            passes, fails = (passes, middle) if self.fault_here(middle) else (middle, fails)
        return passes


def judge(trial: Trial, seed: int) -> list[str]:
    highest = trial.highest_pass()
    beyond = random.Random(seed).randint(1, MOST_BEYOND)
    fault = trial.fault_here(highest + beyond)
    outcomes = ["passes here" if highest >= 0 else "never passes here", f"faults here ({fault})"]
    if trial.options.chip:
        if highest >= 0:
            status = trial.status_there(highest)
            outcomes[0] += f" and FAILS there (status {status})" if status else " and there"
        outcomes[1] += " and there" if trial.status_there(highest + beyond) else " and passes there"
    print(f"seed {seed}, {trial.program.limit}: at {highest} {outcomes[0]}; "
          f"{beyond} higher {outcomes[1]}", flush=True)
    return outcomes


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("bin", type=Path, help="the folder of oshcc and oshrun")
    parser.add_argument("--first", type=int, default=1, metavar="SEED")
    parser.add_argument("--count", type=int, default=200)
    parser.add_argument("--chip", metavar="COMMAND", help="runs {image} on a row of {cores}, under "
                        "a time limit, and exits with its status; without it, only this side runs")
    parser.add_argument("--show", action="store_true", help="print the first program, and run none")
    options = parser.parse_args()
    if options.show:
        print(generate(options.first).source, end="")
        return 0
    totals: Counter[str] = Counter()
    for seed in range(options.first, options.first + options.count):
        with tempfile.TemporaryDirectory() as folder:
            try:
                totals.update(judge(Trial(options, seed, Path(folder)), seed))
            except ChildProcessError as error:
                print(f"seed {seed} FAILS to build:\n{error}", flush=True)
                totals["FAILS to build"] += 1
    for outcome, count in sorted(totals.items()):
        print(f"{count:5} {outcome}")
    return any("FAILS" in outcome for outcome in totals)


if __name__ == "__main__":
    sys.exit(main())

"""Usage: terminal.py STEP... -- COMMAND...

Runs a command on a terminal of its own. The step "<TEXT" waits for that text, and ">TEXT" types it.
Prints all that the terminal showed, and exits with the command's status.
"""

import os
import pty
import sys


def read_some(terminal: int) -> bytes:
    try:
        data = os.read(terminal, 4096)
    except OSError:  # the other side has closed
        return b""
    os.write(1, data.replace(b"\r", b""))
    return data


def main(steps: list[str], command: list[str]) -> int:
    pid, terminal = pty.fork()
    if pid == 0:
        os.execvpe(command[0], command, {**os.environ, "TERM": "dumb"})
    unseen = b""
    for step in steps:
        text = step[1:].encode()
        if step[0] == ">":
            os.write(terminal, text)
            continue
        while text not in unseen:
            data = read_some(terminal)
            if not data:
                sys.exit(f"the terminal never showed {text!r}")
            unseen += data
        unseen = unseen.split(text, 1)[1]
    while read_some(terminal):
        pass
    return os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1]) % 256


if __name__ == "__main__":
    split = sys.argv.index("--")
    sys.exit(main(sys.argv[1:split], sys.argv[split + 1 :]))

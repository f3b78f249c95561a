"""Usage: caller.py SOCKET VERSION. Sends bad messages to a job's control socket, and prints the answers."""

import random
import socket
import struct
import sys


def connect() -> socket.socket:
    peer = socket.socket(socket.AF_UNIX)
    peer.connect(sys.argv[1])
    return peer


def framed(body: bytes, size: int | None = None) -> bytes:
    return b"EPM" + struct.pack("=BI", int(sys.argv[2]), len(body) if size is None else size) + body


def answer(peer: socket.socket) -> str:
    with peer:
        (size,) = struct.unpack("=4xI", peer.recv(8, socket.MSG_WAITALL))
        return ": ".join(peer.recv(size, socket.MSG_WAITALL).decode().split("\0")[:-1])


def call(data: bytes, finish: bool = False) -> socket.socket:
    peer = connect()
    try:
        peer.sendall(data)
        if finish:
            peer.shutdown(socket.SHUT_WR)
    except OSError:  # it was refused before the end
        pass
    return peer


def main() -> None:
    print("text:", answer(call(b"stop, please\n")))
    peer = call(b"EPM\x7f\0\0\0\0")
    print("version:", peer.recv(4, socket.MSG_PEEK | socket.MSG_WAITALL), answer(peer))
    print("oversized:", answer(call(framed(bytes(2 << 20)))))
    print("empty:", answer(call(framed(b""))))
    print("unended:", answer(call(framed(b"stop"))))
    print("cut:", answer(call(framed(b"stop", 100), finish=True)))
    print("command:", answer(call(framed(b"frob\0"))))
    print("words:", answer(call(framed(b"stop\0"))))
    print("job:", answer(call(framed(b"stop\0-1\0"))))
    peer = connect()
    socket.send_fds(peer, [framed(b"jobs\0")], [0] * 20)
    print("descriptors:", answer(peer))

    dice = random.Random(1)
    words = [b"mesh", b"jobs", b"stop", b"", b"%s%n", b"0", b"9" * 30]
    for _ in range(500):
        data = bytearray(framed(b"".join(word + b"\0" for word in dice.choices(words, k=2))))
        data[dice.randrange(len(data))] = dice.randrange(256)
        assert answer(call(bytes(data), finish=True)).startswith(("ok", "refused"))
    call(framed(b"mesh\0") * 20000).close()  # and never reads

    idlers = [call(b"EP") for _ in range(40)]
    print("among idlers:", answer(call(framed(b"jobs\0")))[:2])
    print("first idler:", answer(idlers[0]).split(":")[0])
    silent = connect()
    print("stalled:", answer(idlers[-1]))
    print("silent:", answer(silent))


main()

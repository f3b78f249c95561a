"""Usage: pixel.py FILE.png X,Y...  Prints the picture's size, and those pixels as RRGGBB."""

import struct
import sys
import zlib
from typing import List


def predict(kind: int, left: int, above: int, corner: int) -> int:
    paeth = min((left, above, corner), key=lambda each: abs(left + above - corner - each))
    return (0, left, above, (left + above) // 2, paeth)[kind]


def read_rows(file: bytes, width: int, height: int) -> List[bytearray]:
    packed, at = b"", 8
    while at < len(file):
        size, name = struct.unpack_from(">I4s", file, at)
        packed += file[at + 8 : at + 8 + size] if name == b"IDAT" else b""
        at += size + 12
    data, stride = zlib.decompress(packed), 3 * width + 1
    rows = [bytearray(3 + 3 * width)]  # a row and a pixel of zeros come first
    for y in range(height):
        row = bytearray(3) + data[y * stride + 1 : (y + 1) * stride]
        for i in range(3, len(row)):
            guess = predict(data[y * stride], row[i - 3], rows[-1][i], rows[-1][i - 3])
            row[i] = (row[i] + guess) % 256
        rows.append(row)
    return [row[3:] for row in rows[1:]]


def main() -> None:
    with open(sys.argv[1], "rb") as picture:
        file = picture.read()
    width, height = struct.unpack_from(">II", file, 16)
    rows = read_rows(file, width, height)
    places = [[int(each) for each in place.split(",")] for place in sys.argv[2:]]
    print(f"{width}x{height}", *(rows[y][3 * x : 3 * x + 3].hex() for x, y in places))


main()

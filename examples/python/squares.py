"""OpenSHMEM from Python: oshrun -np 4 python3 squares.py PREFIX/lib/libshmem.so.0

Each PE puts the square of its number into PE 0's array. In a program that loads the library
this way, only memory from shmem_malloc and its kin is symmetric.
"""

import ctypes
import sys
from ctypes import c_int, c_long, c_size_t, c_void_p


def load(path: str) -> ctypes.CDLL:
    """ctypes takes every argument and result for an int unless it is told otherwise."""
    shmem = ctypes.CDLL(path)
    shmem.shmem_calloc.argtypes = [c_size_t, c_size_t]
    shmem.shmem_calloc.restype = c_void_p
    shmem.shmem_free.argtypes = [c_void_p]
    shmem.shmem_long_p.argtypes = [c_void_p, c_long, c_int]
    return shmem


def main() -> None:
    shmem = load(sys.argv[1] if len(sys.argv) > 1 else "libshmem.so.0")
    shmem.shmem_init()
    me: int = shmem.shmem_my_pe()
    pes: int = shmem.shmem_n_pes()

    size = ctypes.sizeof(c_long)
    block: int = shmem.shmem_calloc(pes, size)
    shmem.shmem_long_p(block + me * size, me * me, 0)
    shmem.shmem_barrier_all()
    if me == 0:
        print(list((c_long * pes).from_address(block)))

    shmem.shmem_free(block)
    shmem.shmem_finalize()


if __name__ == "__main__":
    main()

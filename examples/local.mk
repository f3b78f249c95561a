EXTRA_DIST += examples/halo.c examples/hello.c examples/matmul.c examples/primes.c

# What glibc before 2.32, and musl, lack. For those, configure puts this folder on the include path,
# and its headers add to the system's of the same names.
EXTRA_DIST += sim/compat/signal.h sim/compat/sys/single_threaded.h sim/compat/unistd.h

# What glibc before 2.34, and musl, lack. For those, configure puts this folder on the include path,
# and its headers add to the system's of the same names.
EXTRA_DIST += $(addprefix sim/compat/,signal.h sys/single_threaded.h sys/syscall.h unistd.h)
sim_wide_sources += sim/compat/find_object.c

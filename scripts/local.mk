EXTRA_DIST += scripts/build scripts/check scripts/lint scripts/run scripts/setup scripts/tree.sh
include scripts/gdb/local.mk
include scripts/oshcc/local.mk
include scripts/esdk/local.mk

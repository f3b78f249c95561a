EXTRA_DIST += scripts/build scripts/check scripts/lint scripts/run scripts/setup
include scripts/oshcc/local.mk

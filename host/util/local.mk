# Small things for all of host/. They need no libuv, so e-hal links them too.
host_util_sources = \
	host/util/lines.c host/util/lines.h \
	host/util/process.c host/util/process.h \
	host/util/util.c host/util/util.h
host_libhost_a_SOURCES += $(host_util_sources) host/util/json.c host/util/json.h

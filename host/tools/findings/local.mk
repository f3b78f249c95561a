# What is done about findings: --check, --strict, --keep-going, --suppress and --findings.
host_libhost_a_SOURCES += \
	host/tools/findings/findings.c host/tools/findings/findings.h \
	host/tools/findings/names.c host/tools/findings/names.h \
	host/tools/findings/policy.c host/tools/findings/policy.h \
	host/tools/findings/sarif.c host/tools/findings/sarif.h \
	host/tools/findings/suppress.c host/tools/findings/suppress.h \
	host/tools/findings/tool.c

# The public headers. Those under mpp/ are the deprecated places of the same ones.
api_headers = include/shmem.h include/shmemx.h include/pshmem.h
api_old_headers = $(api_headers:include/%=include/mpp/%)

nodist_include_HEADERS = $(api_headers)
mppdir = $(includedir)/mpp
nodist_mpp_HEADERS = $(api_old_headers)

include/shmem.h include/shmemx.h: include/%: libshmem/include/%.in $(expander)
	$(AM_V_GEN)$(MKDIR_P) $(@D) && $(EXPAND) $< >$@.tmp && mv $@.tmp $@

# $(call EXPAND_AFTER,HEADERS), for a template that derives from their prototypes or constants.
EXPAND_AFTER = $(AM_V_GEN)$(MKDIR_P) $(@D) && \
	$(EXPAND) quiet=1 $(addprefix $(srcdir)/,$(1)) quiet=0 $< >$@.tmp && mv $@.tmp $@

include/pshmem.h: libshmem/include/pshmem.h.in libshmem/include/shmem.h.in $(expander)
	$(call EXPAND_AFTER,libshmem/include/shmem.h.in)

$(api_old_headers):
	$(AM_V_GEN)$(MKDIR_P) $(@D) && echo '#include "../$(@F)"' >$@

BUILT_SOURCES += $(api_headers) $(api_old_headers)
CLEANFILES += $(api_headers) $(api_old_headers)
EXTRA_DIST += $(api_headers:include/%=libshmem/include/%.in)

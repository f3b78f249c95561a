if !FOR_CHIP
dist_man1_MANS = man/epimesh.1 man/oshcc.1 man/oshrun.1
# One page serves all the wrappers.
man1_MANS = $(wrapper_pages)
endif

wrapper_pages = man/oshc++.1 man/oshcxx.1 man/oshCC.1 $(fortran_wrapper:%=man/%.1)
CLEANFILES += $(wrapper_pages)

$(wrapper_pages): man/oshcc.1
	$(AM_V_GEN)$(MKDIR_P) $(@D) && cat $< >$@

# By pattern, which leaves out what a user has built there.
EXTRA_DIST += $(call files_in,examples,*.c */*.[ch] */*.f90 */*.py */*.ac */*.am */*.txt */.lint-flags) \
	$(addprefix examples/,make/Makefile parallella/Makefile framebuffer/Makefile)

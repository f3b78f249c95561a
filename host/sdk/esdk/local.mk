# The SDK tree, and the assembler and linker of oshcc --chip.
esdk = lib/epimesh/esdk
chip_tools = as real-ld fits.awk instructions.awk sections.awk
core_compilers = $(addprefix $(esdk)/tools/e-gnu/bin/e-,gcc g++ c++) \
	$(addprefix $(esdk)/tools/e-gnu/bin/epiphany-elf-,gcc g++)
core_tools = $(addprefix $(esdk)/tools/e-gnu/bin/e-,addr2line ar as c++filt ld nm objcopy objdump \
	ranlib readelf run size strings strip)
host_tools = $(addprefix $(esdk)/tools/host/bin/epimesh-host-,gcc cc g++ c++ ar ld nm objcopy \
	objdump ranlib size strip)
trace_headers = $(addprefix $(esdk)/tools/host/include/,a_trace.h e-trace.h)
boards = $(addprefix $(esdk)/bsps/,current parallella_E16G3_1GB parallella64)
board_files = $(boards:=/platform.hdf)
linker_scripts = $(foreach name,internal fast legacy,$(boards:=/$(name).ldf))

EXTRA_DIST += $(addprefix host/sdk/esdk/,$(chip_tools) e-gcc e-tool host-tool setup.sh e-trace.h \
	bsps/script.ldf bsps/platform.hdf)

if EXACT
package_files += $(chip_tools:%=$(chip_dir)/%) $(core_compilers) $(core_tools) $(host_tools) \
	$(esdk)/setup.sh $(trace_headers) $(linker_scripts) $(board_files)
install_steps += install-esdk
endif

# The scripts that depend on where the tree is, and on what the commands are called:
# $(call PLACE_SCRIPT,SOURCE,TARGET,ESDK,BINDIR[,TRANSFORM]).
PLACE_SCRIPT = $(FILL_IN) -e "s|@esdk[@]|$(3)|" \
	-e "s|@oshcc@|$$(echo oshcc | sed '$(5)')|" -e "s|@oshcxx@|$$(echo oshc++ | sed '$(5)')|" \
	-e "s|@esdk_to_bin@|$$($(RELATIVE) '$(3)/tools/e-gnu/bin' '$(4)')|" $(1) >$(2) && chmod 755 $(2)
BUILD_SCRIPT = $(MKDIR_P) $(@D) && \
	$(call PLACE_SCRIPT,$<,$@,$(abs_builddir)/$(esdk),$(abs_builddir)/bin)

$(chip_tools:%=$(chip_dir)/%): $(chip_dir)/%: host/sdk/esdk/% $(constants)
	$(copy_with_constants)
$(trace_headers): host/sdk/esdk/e-trace.h
	$(copy)
$(core_compilers): host/sdk/esdk/e-gcc Makefile
	$(AM_V_GEN)$(BUILD_SCRIPT)
$(core_tools): host/sdk/esdk/e-tool $(constants)
	$(copy_with_constants)
$(host_tools): host/sdk/esdk/host-tool Makefile
	$(AM_V_at)$(BUILD_SCRIPT)
$(esdk)/setup.sh: host/sdk/esdk/setup.sh Makefile
	$(AM_V_GEN)$(BUILD_SCRIPT)

$(linker_scripts): host/sdk/esdk/bsps/script.ldf $(constants)
	$(AM_V_at)$(MKDIR_P) $(@D) && \
	sed -f $(constants) \
	    -e 's|@heap@|$(if $(filter internal.ldf,$(@F)),0x8fff8000,0x8f800000)|' \
	    -e 's|@globals@|$(if $(filter legacy.ldf,$(@F)),EXTERNAL_DRAM_0,INTERNAL_RAM)|' $< >$@
$(board_files): host/sdk/esdk/bsps/platform.hdf $(constants)
	$(AM_V_at)$(MKDIR_P) $(@D) && \
	sed -f $(constants) \
	    -e '$(if $(filter %64,$(@D)),s|@cores@|64|;s|@chip@|E64G401|,s|@cores@|16|;s|@chip@|E16G301|)' \
	    $< >$@

install-esdk: install-package-files
	for name in $(notdir $(core_compilers)); do \
	    $(call PLACE_SCRIPT,$(srcdir)/host/sdk/esdk/e-gcc,'$(DESTDIR)$(pkglibdir)'/esdk/tools/e-gnu/bin/$$name,$(pkglibdir)/esdk,$(bindir),$(transform)) || exit; \
	done
	$(call PLACE_SCRIPT,$(srcdir)/host/sdk/esdk/setup.sh,'$(DESTDIR)$(pkglibdir)/esdk/setup.sh',$(pkglibdir)/esdk,$(bindir))

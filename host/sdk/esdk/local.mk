# The SDK tree, and the assembler and linker of oshcc --chip.
esdk = lib/epimesh/esdk
chip_tools = as compiler operations.awk registers.awk real-ld alignment.awk fits.awk hex.awk \
	instructions.awk native.ld sections.awk
core_bin = $(esdk)/tools/e-gnu/bin
host_bin = $(esdk)/tools/host/bin
core_compiler = $(core_bin)/e-gcc
host_compiler = $(host_bin)/epimesh-host-gcc
shared_scripts = $(esdk)/tools/e-tool $(esdk)/tools/dialect.sh

# Three scripts serve every name that a cross toolchain has.
compiler_names = gcc cc g++ c++
tool_names = addr2line ar as c++filt cpp elfedit gcc-ar gcc-nm gcc-ranlib gcov gdb gprof ld ld.bfd \
	nm objcopy objdump ranlib readelf size strings strip
core_prefixes = $(core_bin)/e- $(core_bin)/epiphany-elf-
host_prefixes = $(host_bin)/epimesh-host- $(host_bin)/arm-linux-gnueabihf-
names_under = $(foreach start,$1,$(addprefix $(start),$2))
tool_links = \
	$(addsuffix =e-gcc,$(filter-out $(core_compiler),$(call names_under,$(core_prefixes),$(compiler_names)))) \
	$(addsuffix =epimesh-host-gcc,$(filter-out $(host_compiler), \
	    $(call names_under,$(host_prefixes) $(host_bin)/,$(compiler_names)))) \
	$(addsuffix =../../e-tool,$(call names_under,$(core_prefixes) $(host_prefixes),$(tool_names)) \
	    $(core_prefixes:=run))

# Other names that the eSDK's folders and files have had.
folder_links = $(foreach machine,armv7l x86_64,$(esdk)/tools/host.$(machine)=host \
	$(esdk)/tools/e-gnu.$(machine)=e-gnu) $(esdk)/bsps/zed_E16G3_512mb=current \
	$(foreach board,current parallella_E16G3_1GB,$(esdk)/bsps/$(board)/parallella_E16G3_1GB.hdf=platform.hdf)

trace_headers = $(addprefix $(esdk)/tools/host/include/,a_trace.h e-trace.h)
boards = $(addprefix $(esdk)/bsps/,current parallella_E16G3_1GB parallella64)
board_files = $(boards:=/platform.hdf)
linker_scripts = $(foreach name,internal fast legacy,$(boards:=/$(name).ldf))

EXTRA_DIST += $(addprefix host/sdk/esdk/,$(chip_tools) dialect.sh e-gcc e-tool host-gcc setup.sh \
	e-trace.h bsps/script.ldf bsps/platform.hdf)

if EXACT
package_files += $(chip_tools:%=$(chip_dir)/%) $(core_compiler) $(host_compiler) $(shared_scripts) \
	$(esdk)/setup.sh $(trace_headers) $(linker_scripts) $(board_files)
package_links += $(tool_links) $(folder_links)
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
$(core_compiler): host/sdk/esdk/e-gcc Makefile
	$(AM_V_GEN)$(BUILD_SCRIPT)
$(shared_scripts): $(esdk)/tools/%: host/sdk/esdk/% $(constants)
	$(copy_with_constants)
$(host_compiler): host/sdk/esdk/host-gcc Makefile
	$(AM_V_at)$(BUILD_SCRIPT)
$(esdk)/setup.sh: host/sdk/esdk/setup.sh Makefile
	$(AM_V_GEN)$(BUILD_SCRIPT)

is_legacy = $(filter legacy.ldf,$(@F))
$(linker_scripts): host/sdk/esdk/bsps/script.ldf $(constants) Makefile
	$(AM_V_at)$(MKDIR_P) $(@D) && \
	sed -f $(constants) \
	    -e 's|@side@|$(if $(filter %64,$(@D)),8,4)|g' \
	    -e 's|@heap@|$(if $(filter internal.ldf,$(@F)),2K,$(if $(filter %64,$(@D)),128K,512K))|' \
	    -e '$(if $(filter internal.ldf,$(@F)),/\.newlib/d)' \
	    -e 's|@follows@|$(if $(is_legacy),,ADDR(.text_bank0) + SIZEOF(.text_bank0))|' \
	    -e 's|@stack@|$(if $(is_legacy),_SHARED_DRAM_ + _PROG_SIZE_FOR_CORE_ * (_CORE_NUM_ + 1),32K)|' \
	    -e 's|@globals@|$(if $(is_legacy),EXTERNAL_DRAM_0,INTERNAL_RAM)|' $< >$@
$(board_files): host/sdk/esdk/bsps/platform.hdf $(constants)
	$(AM_V_at)$(MKDIR_P) $(@D) && \
	sed -f $(constants) \
	    -e '$(if $(filter %64,$(@D)),s|@cores@|64|;s|@chip@|E64G401|,s|@cores@|16|;s|@chip@|E16G301|)' \
	    $< >$@

install-esdk: install-package-files
	$(call PLACE_SCRIPT,$(srcdir)/host/sdk/esdk/e-gcc,'$(DESTDIR)$(pkglibdir)/esdk/tools/e-gnu/bin/e-gcc',$(pkglibdir)/esdk,$(bindir),$(transform))
	$(call PLACE_SCRIPT,$(srcdir)/host/sdk/esdk/setup.sh,'$(DESTDIR)$(pkglibdir)/esdk/setup.sh',$(pkglibdir)/esdk,$(bindir))

# A host program and a core program, with the eSDK's usual lines. Source the SDK's setup.sh first.
EGCC = e-gcc
HOST = $(EPIPHANY_HOME)/tools/host

all: host core.elf

host: host.c histogram.h
	$(CC) -g -O2 $< -o $@ -I"$(HOST)/include" -L"$(HOST)/lib" -le-hal -le-loader

core.elf: core.c histogram.h
	$(EGCC) -g -O2 -T "$(EPIPHANY_HOME)/bsps/current/internal.ldf" $< -o $@ -le-lib

run: all
	./host

clean:
	rm -f host core.elf

.PHONY: all run clean

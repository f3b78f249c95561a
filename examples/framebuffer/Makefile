# Cores that draw on the screen. Source the SDK's setup.sh first.
EGCC = e-gcc
HOST = $(EPIPHANY_HOME)/tools/host

all: host core.elf

host: host.c screen.h
	$(CC) -g -O2 $< -o $@ -I"$(HOST)/include" -L"$(HOST)/lib" -le-hal -le-loader

core.elf: core.c screen.h
	$(EGCC) -g -O2 -T "$(EPIPHANY_HOME)/bsps/current/internal.ldf" $< -o $@ -le-lib

run: all
	EPIMESH_FRAMEBUFFER=julia.png ./host

clean:
	rm -f host core.elf julia.png

.PHONY: all run clean

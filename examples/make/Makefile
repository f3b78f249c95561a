# make check, with PKG_CONFIG_PATH=PREFIX/lib/pkgconfig if Epimesh is not in a standard place
CFLAGS += -g -O2 $(shell pkg-config --cflags epimesh)
LDLIBS += $(shell pkg-config --libs epimesh)
OSHRUN = oshrun

token: token.c

check: token
	$(OSHRUN) -np 8 --timeout 60 ./token

clean:
	rm -f token

.PHONY: check clean

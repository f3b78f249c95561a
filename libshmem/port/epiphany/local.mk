EXTRA_DIST += libshmem/port/arena.c libshmem/port/arena.h libshmem/port/epiphany/mailbox.h

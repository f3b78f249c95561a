/* Noticing that a stray write has hit the words by which a job's cores and the daemon talk. */
#ifndef HOST_DAEMON_DAMAGE_H
#define HOST_DAEMON_DAMAGE_H

#define HOST_DAMAGE_MESSAGE                                                                        \
    "a program has overwritten the mesh's own part of the shared memory\n"                         \
    "  look for a stray pointer, with -fsanitize=address or valgrind"

#endif

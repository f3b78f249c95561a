/*
 * The library's descriptors. A program may close them, and open its own files under their numbers,
 * so each is compared with the file that it should be before it is used, and else opened again
 * from the daemon's, through /proc.
 */
#ifndef SIM_PE_DESCRIPTORS_H
#define SIM_PE_DESCRIPTORS_H

#include <stdbool.h>
#include <sys/types.h>

struct sim_descriptor {
    int fd;
    int daemons_fd; /* its number in the daemon */
    int flags;      /* for opening it again */
    dev_t device;
    ino_t inode;
};

/* Before the others: `segment` is the daemon's number for the segment, or -1 with no daemon. */
void sim_descriptors_start(int segment);

/* One of the daemon's pipes, which this process may or may not have inherited under that number. */
struct sim_descriptor sim_descriptor_of_pipe(int number, int flags);

/* Whether its number is still open on the right file. */
bool sim_descriptor_is_intact(const struct sim_descriptor *descriptor);

/* A descriptor that stays the library's, or -1. */
int sim_descriptor_get(struct sim_descriptor *descriptor);

/* The same for the segment. Once the program may have run, use this and not sim_self.segment.fd. */
int sim_segment_descriptor(void);

/* Opens /proc/PID/fd/FD; a `pid` of SIM_PROC_SELF is this process. */
int sim_descriptor_reopen(pid_t pid, int fd, int flags);

#endif

/*
 * Makes the kernel switch between the processes that share a CPU about every 100 us, and not at its
 * tick, which may be 4 ms apart. It picks anew whenever a thread wakes, so some threads on each CPU
 * do nothing but wake. A signal would do the same for one PE, but could cut its system calls short.
 */
#ifndef HOST_TOOLS_PREEMPT_WAKERS_H
#define HOST_TOOLS_PREEMPT_WAKERS_H

enum {
    HOST_SHORT_SLICE_US = 125 /* roughly what a process then gets */
};

struct host_wakers;

/* On every CPU that the daemon may use, as far as threads can be had. */
struct host_wakers *host_wakers_start(void);
/* Until this, which is called once, slices are several times as long, and cost next to nothing. */
void host_wakers_quicken(struct host_wakers *wakers);
void host_wakers_stop(struct host_wakers *wakers);

/* Lets the calling thread wake on time, ahead of processes that have been running. */
void host_wake_promptly(void);

#endif

/* Timed events, which cores write to the host's region "trace_buffer". Uses timer 1. */
#ifndef EPIMESH_E_TRACE_H
#define EPIMESH_E_TRACE_H

#include "e_native.h"

#ifdef __cplusplus
extern "C" {
#endif

#define T_SEVERITY_ERROR 0
#define T_SEVERITY_WARNING (1U << 30)
#define T_SEVERITY_NOTICE (2U << 30)
#define T_SEVERITY_DEBUG (3U << 30)

enum {
    T_EVENT_PROGRAM_START = 0 << 24,
    T_EVENT_PROGRAM_STOP = 1 << 24,
    T_EVENT_PROCESSING_START = 2 << 24,
    T_EVENT_PROCESSING_STOP = 3 << 24,
    T_EVENT_WRITE_START = 4 << 24,
    T_EVENT_WRITE_STOP = 5 << 24,
    T_EVENT_READ_START = 6 << 24,
    T_EVENT_READ_STOP = 7 << 24,
    T_EVENT_USER1_START = 8 << 24,
    T_EVENT_USER1_END = 9 << 24,
    T_EVENT_MARKER1 = 10 << 24,
    T_EVENT_CONFIGURATION = 31 << 24
};

enum {
    T_BP_0 = 0 << 20,
    T_BP_1 = 1 << 20,
    T_BP_2 = 2 << 20,
    T_BP_3 = 3 << 20,
    T_BP_4 = 4 << 20,
    T_BP_5 = 5 << 20,
    T_BP_6 = 6 << 20,
    T_BP_7 = 7 << 20,
    T_BP_8 = 8 << 20,
    T_BP_9 = 9 << 20,
    T_BP_10 = 10 << 20,
    T_BP_11 = 11 << 20,
    T_BP_12 = 12 << 20,
    T_BP_13 = 13 << 20,
    T_BP_14 = 14 << 20,
    T_BP_15 = 15 << 20
};

#define TRACE_FILE_MAGIC 0xe3ace

/* E_ERR if the host has made no such region; trace_write then fails too. */
int trace_init(void);
int trace_start(void);
/* Starts once the whole workgroup has called it. */
int trace_start_wait_all(void);
int trace_write(unsigned severity, unsigned event, unsigned breakpoint, unsigned data);
int trace_stop(void);

#ifdef __cplusplus
}
#endif

#endif

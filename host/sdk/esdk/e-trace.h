/*
 * What e-lib's trace_write leaves for a host. Make the region with e_shm_alloc: each core of the
 * workgroup then has an equal share, a ring of entries. The eSDK's libe-trace is not provided.
 */
#ifndef HOST_SDK_ESDK_E_TRACE_H
#define HOST_SDK_ESDK_E_TRACE_H

#define HOST_TRACE_SHM_NAME "trace_buffer"
#define HOST_TRACE_BUF_SIZE 0x200000

typedef struct {
    unsigned timestamp; /* timer 1, which counts down */
    unsigned data : 8, coreId : 12, breakpoint : 4, eventId : 6, severity : 2;
} trace_entry_t;

#endif

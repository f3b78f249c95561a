/* Making and mapping the shared segment. layout.h says what is in it. */
#ifndef SIM_SEGMENT_SEGMENT_H
#define SIM_SEGMENT_SEGMENT_H

#include <stdbool.h>

#include "sim/abi/exit_status.h"
#include "sim/segment/layout.h"

/* One process's view of the control region. */
struct sim_segment {
    int fd;
    const struct sim_header *header;    /* a private copy, mapped where the shared one would be */
    struct sim_assignment *assignments; /* by slot, as are the cores and the control blocks */
    struct sim_common *common;
    struct sim_core *cores;
    struct sim_control_block *control_blocks;
    struct sim_thread_record *thread_records; /* see sim_thread_record */
    struct sim_barrier *barrier_pool;
    struct sim_bounce_buffer *bounce_buffers;
};

struct sim_plan {
    enum sim_map map;
    uint32_t rows, cols;
    uint64_t heap_bytes; /* wide map: what the user asked for */
    uint64_t area_bytes[SIM_AREAS];
};

/* Moves a descriptor off 0 to 2, where a closed standard stream's output would reach it. */
int sim_descriptor_lift(int fd);

/* Whether the descriptor is open on a segment. */
bool sim_descriptor_is_segment(int fd);

/* These return false with one line in `error` that names the cause. The descriptor is CLOEXEC. */
bool sim_segment_create(struct sim_segment *segment, const struct sim_plan *plan,
                        char error[SIM_ERROR_BYTES]);
bool sim_segment_open(struct sim_segment *segment, int fd, char error[SIM_ERROR_BYTES]);
void sim_segment_close(struct sim_segment *segment);

/* The assignments are writable after sim_segment_create, and read-only after sim_segment_open. */
void sim_segment_protect_assignments(const struct sim_segment *segment, bool read_only);

/* For the creator: writes the shared header again, which a stray write may have hit. */
void sim_segment_restore_header(const struct sim_segment *segment);

/*
 * Wide map: the first caller makes each window hold a heap of at least `heap_bytes` and then
 * `globals_bytes`. Every caller's header gets the sizes that result.
 */
bool sim_segment_settle_windows(const struct sim_segment *segment, uint64_t heap_bytes,
                                uint64_t globals_bytes, char error[SIM_ERROR_BYTES]);

/* What a window keeps for a heap, if the user asks for `bytes`. */
uint64_t sim_heap_bytes_for(uint64_t bytes);

/*
 * Wide map: lays out new, empty windows after the present ones, with a larger heap. Headers get
 * them from their next sim_segment_settle_windows.
 */
bool sim_segment_replace_windows(const struct sim_segment *segment, uint64_t heap_bytes,
                                 char error[SIM_ERROR_BYTES]);

/* The header with the windows' sizes as a PE has settled them, if it has, and they are possible. */
struct sim_header sim_segment_settled_header(const struct sim_segment *segment);

/* Adds an area after the windows, once their size is settled. Doing so again changes nothing. */
bool sim_segment_append_area(const struct sim_segment *segment, enum sim_area_id area,
                             uint64_t bytes, char error[SIM_ERROR_BYTES]);

/* Maps a whole area, for sim_mapping_close; null with errno on failure. */
void *sim_segment_map_area(const struct sim_segment *segment, enum sim_area_id area);

/* The eventcount at an offset that was read from the segment; null if none can be there. */
struct sim_eventcount *sim_segment_eventcount(const struct sim_segment *segment, uint64_t at);

/* `index` is below the header's thread_records. */
static inline struct sim_thread_record *sim_thread_record(const struct sim_segment *segment,
                                                          uint32_t slot, uint32_t index)
{
    const size_t slots = (size_t)segment->header->rows << segment->header->col_bits;
    return &segment->thread_records[index * slots + slot];
}

/* Where a core's window starts in the segment, for pread and pwrite. */
uint64_t sim_window_at(const struct sim_header *header, uint32_t slot);

/* Zeroes a part of the segment, and gives its memory back where the system can. */
void sim_segment_clear(const struct sim_segment *segment, uint64_t at, uint64_t bytes);

/* The same for a window. */
void sim_window_clear(const struct sim_segment *segment, uint32_t slot);

#endif

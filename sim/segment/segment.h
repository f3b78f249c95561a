/* Making and mapping the shared segment. layout.h says what is in it. */
#ifndef SIM_SEGMENT_SEGMENT_H
#define SIM_SEGMENT_SEGMENT_H

#include <stdbool.h>

#include "sim/abi/exit_status.h"
#include "sim/segment/layout.h"

/* One process's view of the control region. */
struct sim_segment {
    int fd;
    struct sim_header *header;
    struct sim_core *cores; /* by slot, as are the control blocks */
    struct sim_control_block *control_blocks;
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

/* Wide map: makes each window hold a heap of at least `heap_bytes` and then `globals_bytes`. */
bool sim_segment_size_windows(const struct sim_segment *segment, uint64_t heap_bytes,
                              uint64_t globals_bytes, char error[SIM_ERROR_BYTES]);

/* Adds an area after the windows, once their size is settled. Doing so again changes nothing. */
bool sim_segment_append_area(const struct sim_segment *segment, enum sim_area_id area,
                             uint64_t bytes, char error[SIM_ERROR_BYTES]);

/* Maps a whole area; null with errno on failure. */
void *sim_segment_map_area(const struct sim_segment *segment, enum sim_area_id area);

/* Where a core's window starts in the segment, for pread and pwrite. */
uint64_t sim_window_at(const struct sim_header *header, uint32_t slot);

/* Zeroes a window and gives its memory back. */
void sim_window_clear(const struct sim_segment *segment, uint32_t slot);

#endif

/*
 * What hosts and oshrun ask of a board, on its control socket. SEATS is a set of cores, a bit each;
 * GROUP is the four numbers of a sim_workgroup; CONTEXT is a directory and then an environment.
 *
 *   host NAME                      with standard output and error; the reply has the segment
 *   open SEATS                     the cores that the host has open now
 *   load SEATS GROUP PATH CONTEXT  answered once they hold at their gates
 *   rearm SEATS CONTEXT            the same for their last programs, over the memory as it is
 *   reset SEATS | reset-all | halt SEATS | resume SEATS
 *   flush                          answered once the cores' output and reports are written
 *   leave                          the host ends of its own accord
 *   run ...                        see run.c; answered with the job's status
 *   signal NUMBER                  for that job; not answered
 */
#ifndef HOST_PROTOCOL_H
#define HOST_PROTOCOL_H

#include "sim/segment/chip.h"

#define HOST_BOARD_VARIABLE "EPIMESH_BOARD"

/* Makes `epimesh daemon` the private board of the host at the other end of this descriptor. */
#define HOST_PRIVATE_OPTION "--private"

enum {
    HOST_PRIVATE_FD = 3,
    HOST_SEAT_COLS = 8,
};

typedef uint64_t host_seats;

static inline unsigned host_seat_of_slot(uint32_t slot)
{
    return (slot >> SIM_CHIP_COL_BITS) * HOST_SEAT_COLS + slot % HOST_SEAT_COLS;
}

static inline host_seats host_seats_of_slot(uint32_t slot)
{
    return UINT64_C(1) << host_seat_of_slot(slot);
}

/* The slot of the first of some seats. Loops drop it with `rest &= rest - 1`. */
static inline uint32_t host_first_slot(host_seats seats)
{
    const unsigned seat = (unsigned)__builtin_ctzll(seats);
    return (seat / HOST_SEAT_COLS) << SIM_CHIP_COL_BITS | seat % HOST_SEAT_COLS;
}

static inline host_seats host_seats_of_rectangle(uint32_t first_slot, uint32_t rows, uint32_t cols)
{
    host_seats seats = 0;
    for (uint32_t row = 0; row < rows; row++)
        seats |= ((UINT64_C(1) << cols) - 1) << (row * HOST_SEAT_COLS);
    return seats << host_seat_of_slot(first_slot);
}

#endif

/*
 * What hosts and oshrun ask of a board, on its control socket. CORES is a host_core_mask;
 * GROUP is the four numbers of a sim_workgroup; CONTEXT is a directory and then an environment.
 *
 *   host NAME                      with standard output and error; the reply has the segment
 *   open CORES                     the cores that the host has open now
 *   load CORES GROUP PATH CONTEXT  answered once they hold at their gates
 *   rearm CORES CONTEXT            the same for their last programs, over the memory as it is
 *   reset CORES | reset-all | halt CORES | resume CORES
 *   program SLOT                   from anybody; the reply has the path last loaded there
 *   literal SLOT BEGIN END KIND PART_BEGIN PART_END SITE ROUTINE
 *                                  the host uses bytes that on the chip lie in that sim_part
 *   race TEXT [polling]            the host's access races with a core's
 *   interrupted                    the host has had SIGINT
 *   flush                          answered once the cores' output and reports are written
 *   leave                          the host ends of its own accord; the reply has the status
 *                                  that findings give it, or 0
 *   submit PATH DIRECTORY OPTION_COUNT ARGUMENT_COUNT OPTION... ARGUMENT... VARIABLE...
 *                                  oshrun's job; answered with its exit status
 *   signal NUMBER                  for that job; not answered
 */
#ifndef HOST_CONTROL_BOARD_PROTOCOL_H
#define HOST_CONTROL_BOARD_PROTOCOL_H

#include "sim/segment/chip.h"

#define HOST_BOARD_VARIABLE "EPIMESH_BOARD"

/* The options that oshrun passes to a host program's cores, in place of SIM_OPTIONS_VARIABLE. */
#define HOST_OPTIONS_VARIABLE "EPIMESH_HOST_OPTIONS"

/* Makes `epimesh daemon` the private board of the host at the other end of this descriptor. */
#define HOST_PRIVATE_OPTION "--private"

enum {
    HOST_PRIVATE_FD = 3,
    HOST_MASK_COLS = 8,
};

/* Some of a chip's cores. A core's bit is its index, `row * 8 + col`, which is not its slot. */
typedef uint64_t host_core_mask;

static inline unsigned host_index_of_slot(uint32_t slot)
{
    return (slot >> SIM_CHIP_COL_BITS) * HOST_MASK_COLS + slot % HOST_MASK_COLS;
}

static inline host_core_mask host_mask_of_slot(uint32_t slot)
{
    return UINT64_C(1) << host_index_of_slot(slot);
}

/* The slot of the first core in a mask. Loops drop it with `rest &= rest - 1`. */
static inline uint32_t host_first_slot(host_core_mask mask)
{
    const unsigned index = (unsigned)__builtin_ctzll(mask);
    return (index / HOST_MASK_COLS) << SIM_CHIP_COL_BITS | index % HOST_MASK_COLS;
}

static inline host_core_mask host_mask_of_rectangle(uint32_t first_slot, uint32_t rows,
                                                    uint32_t cols)
{
    host_core_mask mask = 0;
    for (uint32_t row = 0; row < rows; row++)
        mask |= ((UINT64_C(1) << cols) - 1) << (row * HOST_MASK_COLS);
    return mask << host_index_of_slot(first_slot);
}

#endif

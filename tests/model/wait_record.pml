/* A wait record is a seqlock: the daemon never takes a copy that mixes two waits. */
#define THREADS 2
#define WORDS 3
#define STATE 0
#define SERIAL 1
#define FIELD 2
#include "memory.pml"

mtype = { PUBLISHED, FILLING }; /* the reader does not tell FREE from FILLING */

active proctype pe() { /* sim_wait_record_publish */
    byte serial;
    for (serial : 1 .. 3) {
        store(STATE, FILLING); /* later stores can overtake Arm's CAS */
        RELEASE(release_of_serial, SERIAL, serial);
        NEEDED(fence_after_serial, fence());
        store_relaxed(FIELD, serial);
        RELEASE(release_to_publish, STATE, PUBLISHED)
    }
}

active proctype daemon() { /* copy_record */
    byte serial, state, field, state_after, serial_after;
    load(SERIAL, serial);
    load(STATE, state);
    if :: IS_SET(serial_read_last) -> load(SERIAL, serial) :: else fi;
    load(FIELD, field);
    load(STATE, state_after);
    load(SERIAL, serial_after);
    assert(state != PUBLISHED || state_after != PUBLISHED || serial_after != serial ||
           field == serial)
}

STORE_BUFFERS

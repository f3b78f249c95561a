/*
 * Futures that become ready as a thread exits: libstdc++ stores their status in code that has no
 * hooks. Apart from cxx.c, which must also link with libc++. The layouts are those of <future>.
 */
#include "sim/tools/race/hooks/hooks.h"

struct shared_state {
    void *vtable, *result;
    unsigned status;
};

struct make_ready {
    void *next;
    void (*run)(void *self);
    struct shared_state *state; /* of a weak_ptr, so it may be gone */
};

static void (*library_run)(void *self);

static void release_and_run(void *self)
{
    if (epimesh_race_local.recent)
        epimesh_race_2.calls->release_object(&((struct make_ready *)self)->state->status);
    __atomic_load_n(&library_run, __ATOMIC_RELAXED)(self);
}

RACE_WRAP(void, _ZNSt13__future_base13_State_baseV211_Make_ready6_M_setEv, struct make_ready *self)
{
    __real__ZNSt13__future_base13_State_baseV211_Make_ready6_M_setEv(self);
    __atomic_store_n(&library_run, self->run, __ATOMIC_RELAXED);
    self->run = release_and_run;
}

/* Apart, since it is all that the stub has: see local.mk. */
#include "sim/tools/race/link.h"

SIM_THREAD_LOCAL struct race_local epimesh_race_local;

/* oshrun --explore. */
#ifndef HOST_TOOLS_SEED_EXPLORE_H
#define HOST_TOOLS_SEED_EXPLORE_H

#include "host/daemon/options.h"

host_option_action host_explore_option;

#endif

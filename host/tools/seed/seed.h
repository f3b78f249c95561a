/* The options --seed and --explore. */
#ifndef HOST_TOOLS_SEED_SEED_H
#define HOST_TOOLS_SEED_SEED_H

#include "host/cmd/oshrun/options.h"

host_option_action host_seed_option, host_explore_option;

#endif

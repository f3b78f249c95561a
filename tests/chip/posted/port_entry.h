/* The scenarios call the portable layer as the chip's entry points do. */
#include "libshmem/port/epiphany/port_entry.h"

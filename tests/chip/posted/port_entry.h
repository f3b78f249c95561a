/* The tests call the core directly. Like the chip, this port has no short way for one word. */
#include "libshmem/port/epiphany/port_entry.h"

/* COPRTHR-2's calls from a core to the host's stdio. A core that runs natively has its own. */
#ifndef HOST_STDIO_H
#define HOST_STDIO_H

#include <stdio.h>

#define host_printf printf
#define host_fprintf fprintf

#endif

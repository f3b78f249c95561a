/* A core has no such header. It is usually asked for by a file that the host and the cores share.
 */
#if __has_include_next(<e-hal.h>)
#include_next <e-hal.h>
#else
#error "e-hal.h is the host's. If the source tests __epiphany__, set EPIMESH_CFLAGS=-D__epiphany__"
#endif

/* newlib has this header, which for the chip adds nothing to math.h. */
#include <math.h>

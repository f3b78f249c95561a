/* C++'s delete. A program's own allocator may be behind it, so malloc is not asked for a size. */
#include "sim/tools/race/hooks/hooks.h"

RACE_WRAP(void, _ZdlPvm, void *block, size_t bytes)
{
    race_writes("delete", block, bytes);
    __real__ZdlPvm(block, bytes);
}

/* Without a size, only a buffer that starts the block is noticed. */
RACE_WRAP(void, _ZdlPv, void *block)
{
    race_writes("delete", block, 1);
    __real__ZdlPv(block);
}

RACE_WRAP(void, _ZdaPv, void *block)
{
    race_writes("delete[]", block, 1);
    __real__ZdaPv(block);
}

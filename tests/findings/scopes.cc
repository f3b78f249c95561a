// One line overruns two blocks, for two callers.
#include <shmem.h>
#include <shmemx.h>

namespace grid
{
struct halo {
    long *cells = static_cast<long *>(shmem_malloc(sizeof(long)));
    __attribute__((noinline)) void send() const;
    __attribute__((noinline)) void send_north() const;
};

void halo::send() const
{
    const long values[2] = {};
    shmem_long_put(cells, values, 2, 0);
}

void halo::send_north() const
{
    send();
}
} // namespace grid

int main()
{
    shmem_init();
    const grid::halo north, south;
    shmemx_set_name(north.cells, "north edge");
    shmemx_set_name(south.cells, "south edge");
    north.send_north();
    south.send();
    shmem_finalize();
}

/* A wrong call from C++, through an overload and on a variable with a mangled name. */
#include <shmem.h>

namespace grid
{
struct cell {
    long weight, count;
};
static cell cells[4];
} // namespace grid

int main()
{
    shmem_init();
    char *volatile bytes = reinterpret_cast<char *>(&grid::cells[2].count);
    if (shmem_my_pe() == 0)
        shmem_atomic_add(reinterpret_cast<long *>(bytes + 1), 1L, 1); // here
    shmem_finalize();
}

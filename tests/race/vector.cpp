// C++: containers, atomics and exceptions work, and a vector may not go while it is being sent.
#include <atomic>
#include <memory>
#include <shmem.h>
#include <stdexcept>
#include <vector>

static long data[100];
static std::atomic<int> calls;

int main(int argc, char **)
{
    shmem_init();
    try {
        auto buffer = std::make_shared<std::vector<long>>(100, ++calls);
        shmem_long_put_nbi(data, buffer->data(), 100, (shmem_my_pe() + 1) % shmem_n_pes());
        if (argc > 1)
            shmem_quiet();
        throw std::runtime_error("unwind");
    } catch (const std::runtime_error &) {
        shmem_barrier_all();
    }
    const bool arrived = data[99] == 1;
    shmem_finalize();
    return !arrived;
}

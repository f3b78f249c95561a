// C++ threads, whose futures wait on futexes of their own. What it prints depends on their order.
#include <shmem.h>

#include <cstdio>
#include <future>
#include <thread>
#include <vector>

static long tickets;

int main()
{
    int level;
    shmem_init_thread(SHMEM_THREAD_MULTIPLE, &level);
    std::promise<void> go;
    const std::shared_future<void> started = go.get_future();
    std::vector<std::future<long>> results;
    for (int i = 0; i < 3; i++)
        results.push_back(std::async(std::launch::async, [started] {
            started.wait();
            std::this_thread::yield();
            return shmem_long_atomic_fetch_inc(&tickets, 0);
        }));
    go.set_value();
    for (std::future<long> &result : results)
        std::printf("PE %d has ticket %ld\n", shmem_my_pe(), result.get());
    shmem_finalize();
}

// C++'s threads, futures and static locals order stores before a put; given an argument, one does
// not.
#include <condition_variable>
#include <future>
#include <mutex>
#include <shmem.h>
#include <thread>

#include "unseen.h"

static long data[5], copy[5];

static void send(int index)
{
    shmem_long_put(&copy[index], &data[index], 1, shmem_my_pe()); // RACE
}

static long initialize_once()
{
    static const long value = data[3] = shmem_my_pe();
    return value;
}

int main(int argc, char **)
{
    int provided;
    shmem_init_thread(SHMEM_THREAD_FUNNELED, &provided);

    std::promise<void> promise;
    std::mutex mutex;
    std::condition_variable changed;
    bool is_ready = false;
    std::thread worker([&] {
        data[0] = 1;
        promise.set_value();
        data[1] = 1;
        {
            const std::lock_guard<std::mutex> lock(mutex);
            is_ready = true;
        }
        changed.notify_one();
        initialize_once();
        data[2] = 1; // RACE
        signal_unseen();
    });
    promise.get_future().wait();
    send(0);
    std::unique_lock<std::mutex> lock(mutex);
    changed.wait(lock, [&] { return is_ready; });
    send(1);
    await_unseen();
    initialize_once();
    send(3);
    if (argc > 1)
        send(2);
    worker.join();
    send(2);

    std::promise<void> exited;
    std::thread last([&] {
        exited.set_value_at_thread_exit();
        data[4] = 1;
    });
    exited.get_future().wait();
    send(4);
    last.join();
    shmem_finalize();
}

/* A program, and with -DPLUGIN what it loads: that waits for a thread which starts another. */
#include <dlfcn.h>
#include <pthread.h>
#include <shmem.h>

#include "tests/expect.h"

static void *start_threads(void *depth)
{
    pthread_t thread = {0};
    if (depth) {
        EXPECT_EQ(pthread_create(&thread, NULL, start_threads, (void *)((intptr_t)depth - 1)), 0);
        EXPECT_EQ(pthread_join(thread, NULL), 0);
    }
    return NULL;
}

#ifdef PLUGIN
__attribute__((constructor)) static void start_plugin(void)
{
    start_threads((void *)2);
}
#else
int main(void)
{
    shmem_init();
    EXPECT(!dlopen("./absent.so", RTLD_NOW));
    start_threads((void *)1);
    EXPECT(dlerror());
    EXPECT(dlopen("./plugin.so", RTLD_NOW));
    shmem_finalize();
    return 0;
}
#endif

/* Exits while the watch for a stall follows its main thread, which alone points to a block. */
#include <pthread.h>
#include <stdbool.h>
#include <unistd.h>

#include "tests/expect.h"

#ifdef HOST
#include <e-hal.h>
#include <e-loader.h>
#else
#include <shmem.h>
#endif

static volatile int flag;
static char *volatile copy;

static bool main_is_traced(void)
{
    FILE *const status = fopen("/proc/self/status", "r");
    char text[4096] = "";
    EXPECT(status && fread(text, 1, sizeof text - 1, status) > 0);
    fclose(status);
    return !strstr(text, "TracerPid:\t0\n");
}

static void *exit_once_followed(void *unused)
{
    (void)unused;
    while (!main_is_traced())
        usleep(2000);
    exit(0);
}

int main(int argc, char **argv)
{
#ifdef HOST
    e_epiphany_t group;
    EXPECT(e_init(NULL) == E_OK && e_open(&group, 0, 0, 1, 1) == E_OK);
    EXPECT_EQ(e_load_group("core.elf", &group, 0, 0, 1, 1, E_FALSE), E_OK);
#else
    shmem_init();
#endif
    char *volatile block = malloc(100);
    for (int i = 1; i < argc; i++) /* each copy but the last is leaked */
        copy = strdup(argv[i]);
    pthread_t thread;
    EXPECT_EQ(pthread_create(&thread, NULL, exit_once_followed, NULL), 0);
    while (!flag)
        usleep(300 * 1000);
    free(block);
    return 1;
}

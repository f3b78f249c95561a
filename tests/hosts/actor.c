/* A host that takes its steps from its arguments, for tests that watch it from outside. */
#include <unistd.h>

#include "tests/hosts/host.h"

static e_epiphany_t dev;
static e_mem_t dram;

static const char *const task_names[] = {
    [TASK_ANSWER] = "answer", [TASK_SPIN] = "spin",   [TASK_IDLE] = "idle",
    [TASK_WAIT] = "wait",     [TASK_PRINT] = "print", [TASK_CRASH] = "crash",
    [TASK_MISUSE] = "misuse", [TASK_DRAM] = "dram",   [TASK_OVERLAP] = "overlap",
    [TASK_APART] = "apart",
};

static bool run_task(const char *name)
{
    for (size_t task = 0; task < sizeof task_names / sizeof *task_names; task++)
        if (task_names[task] && strcmp(name, task_names[task]) == 0) {
            start_all(&dev, (enum task)task);
            for (unsigned core = 0; core < dev.num_cores; core++)
                while (!look(&dev, core).runs)
                    continue;
            return true;
        }
    return false;
}

/* ROW,COL,ROWS,COLS, a digit each, opens a workgroup. */
static void take_step(const char *step)
{
    if (strlen(step) == strlen("0,0,4,4") && step[1] == ',') {
        EXPECT_EQ(e_open(&dev, (unsigned)step[0] - '0', (unsigned)step[2] - '0',
                         (unsigned)step[4] - '0', (unsigned)step[6] - '0'),
                  E_OK);
    } else if (strcmp(step, "join") == 0) {
        for (unsigned core = 0; core < dev.num_cores; core++)
            await_exit(&dev, core);
    } else if (strcmp(step, "close") == 0) {
        answer(&dev, 0);
        EXPECT_EQ(e_close(&dev), E_OK);
    } else if (strcmp(step, "finalize") == 0) {
        e_finalize();
    } else if (strcmp(step, "count") == 0) { /* as fast as it can, while its core goes wrong */
        start_all(&dev, TASK_OVERLAP);
        for (long number = 1; printf("%ld\n", number) > 0; number++)
            fflush(stdout);
    } else if (strcmp(step, "show") == 0) {
        const uint32_t *words = dram.base;
        printf("id 0x%x, runs %u, dram 0x%x\n", look(&dev, 0).id, look(&dev, 0).runs, words[0]);
    } else if (strcmp(step, "again") == 0) {
        EXPECT_EQ(e_start_group(&dev), E_OK);
    } else if (strcmp(step, "reset") == 0) {
        EXPECT_EQ(e_reset_system(), E_OK);
    } else if (strcmp(step, "hold") == 0) {
        puts("holding");
        fflush(stdout);
        sleep(600);
    } else {
        EXPECT(run_task(step));
    }
}

int main(int argc, char **argv)
{
    if (e_init(NULL) != E_OK || e_alloc(&dram, ORDER_DRAM_OFFSET, 64) != E_OK)
        return 2;
    for (int i = 1; i < argc; i++)
        take_step(argv[i]);
    return 0;
}

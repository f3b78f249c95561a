/* Runs core.c on four cores, twice. With an argument it crashes, has a core crash, or stays. */
#include <e-hal.h>
#include <e-loader.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

enum {
    TABLE_AT = 0x4000
};

int main(int argc, char **argv)
{
    const char *wish = argc > 1 ? argv[1] : "";
    e_epiphany_t group;
    int word = 0;
    if (e_init(NULL) != E_OK || e_open(&group, 0, 0, 2, 2) != E_OK)
        return 1;
    for (int run = 0; run < 2; run++) {
        e_load_group("core.elf", &group, 0, 0, 2, 2, E_FALSE); /* line: load */
        if (strcmp(wish, "core") == 0)                         /* line: loaded */
            e_write(&group, 0, 1, TABLE_AT, &word, sizeof word);
        e_start_group(&group);
        usleep(20000); /* line: sleep */
        e_read(&group, 1, 1, TABLE_AT + sizeof word, &word, sizeof word);
        printf("run %d gave %d\n", run, word); /* line: print */
        fflush(stdout);
    }
    if (strcmp(wish, "host") == 0)
        *(volatile int *)argv[argc] = 0; /* line: crash */
    if (strcmp(wish, "stay") == 0)
        pause();
    return 3;
}

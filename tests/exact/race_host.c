/* Lets two cores of race.c go: in turn if it has an argument, and otherwise both at once. */
#include <e-hal.h>
#include <unistd.h>

static e_epiphany_t group;

static void await(unsigned col)
{
    for (int finished = 0; !finished;)
        e_read(&group, 0, col, 0x7004, &finished, sizeof finished);
}

int main(int argc, char **argv)
{
    const int go = 1;
    (void)argv;
    if (e_init(NULL) != E_OK || e_open(&group, 0, 0, 1, 2) != E_OK)
        return 1;
    for (int load = 0; load < (argc > 1 ? 2 : 1); load++) {
        if (e_load_group("race", &group, 0, 0, 1, 2, E_TRUE) != E_OK)
            return 1;
        e_write(&group, 0, 0, 0x7000, &go, sizeof go);
        if (argc > 1 && load == 0)
            await(0);
        else if (argc > 1)
            usleep(20000);
        e_write(&group, 0, 1, 0x7000, &go, sizeof go);
        await(0);
        await(1);
    }
    return e_finalize();
}

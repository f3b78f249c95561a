/* The exit statuses that are Epimesh's own. */
#ifndef SIM_ABI_EXIT_STATUS_H
#define SIM_ABI_EXIT_STATUS_H

enum sim_exit {
    SIM_EXIT_MISUSE = 120,
    SIM_EXIT_DEADLOCK = 121,
    SIM_EXIT_RACE = 122,
    SIM_EXIT_TIMEOUT = 124,
    SIM_EXIT_FAILURE = 125,
    SIM_EXIT_CANNOT_EXECUTE = 126,
    SIM_EXIT_NOT_FOUND = 127,
};

#endif

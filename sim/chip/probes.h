/* Counting at the probes of sim/segment/probes.h. */
#ifndef SIM_CHIP_PROBES_H
#define SIM_CHIP_PROBES_H

/* Under --profile, turns each of the program's probes into a call that counts. */
void sim_probes_install(void);

#endif

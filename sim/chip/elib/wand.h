/* WAND, the chip's wired AND: once every core has run it, each gets an interrupt. */
#ifndef SIM_CHIP_ELIB_WAND_H
#define SIM_CHIP_ELIB_WAND_H

/* The flag in STATUS, which the program clears again. */
void sim_wand_set_flag(void);

/* Counts this core in. Interrupts must be held. */
void sim_wand_arrive(void);

#endif

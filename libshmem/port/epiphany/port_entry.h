/* Entry points on the chip; libshmem/port/entry.h says what these are. */
#ifndef PORT_EPIPHANY_ENTRY_H
#define PORT_EPIPHANY_ENTRY_H

#define PORT_ENTER() ((void)0)
#define PORT_KERNEL
#define PORT_IN_PLACE

#endif

/* The tests call the core directly, so there are no entry points. */
#ifndef POSTED_PORT_ENTRY_H
#define POSTED_PORT_ENTRY_H
#endif

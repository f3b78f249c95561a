#ifndef TESTS_FINDINGS_MAILBOX_H
#define TESTS_FINDINGS_MAILBOX_H

#include <stdint.h>

enum {
    MAILBOX = 0x6000
};

struct mailbox {
    uint32_t fixed, done;
};

#endif

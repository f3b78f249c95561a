/* What sleeper.c and runner.c agree on. The addresses are in each core's SRAM. */
enum {
    GAME_AT = 0x6000,
    RESULT_AT = 0x6004,
    FLAG_AT = 0x6008,
    ROUNDS = 50,
    WORK_MS = 4,
};

enum game {
    BARRIERS, /* ROUNDS of e_barrier */
    RING,     /* a token goes round ROUNDS times, by plain stores */
    WORK,     /* WORK_MS of CPU time */
    PAUSE,    /* e_wait for WORK_MS */
    ASK,      /* the first core asks each other one, and gives it an e_wait to answer */
    COUNT,    /* about a millisecond of counting that shows only far up the stack */
    ECHO,     /* copies each new flag to the result */
    CHECK_IN, /* at the flag in DRAM, clears a table and signs in at the first core's */
    CHECK_IN_ON_STACK,
    ENDLESS, /* counts for ever */
    STAND_STILL,
};

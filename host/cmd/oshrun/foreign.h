/* The flags of Open MPI's and MPICH's launchers, so that scripts written for those run unchanged.
 */
#ifndef HOST_CMD_OSHRUN_FOREIGN_H
#define HOST_CMD_OSHRUN_FOREIGN_H

enum host_foreign_meaning {
    HOST_FOREIGN_NOTHING, /* on one machine */
    HOST_FOREIGN_OURS,    /* the same as an option of ours */
    HOST_FOREIGN_PES_PER_NODE,
    HOST_FOREIGN_MAPPING, /* which may be ppr:N:node */
    HOST_FOREIGN_HOST_LIST,
    HOST_FOREIGN_HOST_FILE,
    HOST_FOREIGN_VARIABLE,     /* NAME VALUE or NAME=VALUE, for every program */
    HOST_FOREIGN_OWN_VARIABLE, /* for one program */
};

struct host_foreign_flag {
    const char *names; /* without dashes, and with a space after each */
    unsigned values;
    enum host_foreign_meaning meaning;
    const char *ours;
};

/* The word has one dash or two, and perhaps =VALUE. Null if it is no such flag. */
const struct host_foreign_flag *host_foreign_flag_find(const char *word);

#endif

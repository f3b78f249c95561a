#include "host/cmd/oshrun/foreign.h"

#include <string.h>

static const struct host_foreign_flag flags[] = {
    {"np n c ", 1, HOST_FOREIGN_OURS, "-np"},
    {"wdir wd ", 1, HOST_FOREIGN_OURS, "--wdir"},
    {"timeout ", 1, HOST_FOREIGN_OURS, "--timeout"},
    {"stdin ", 1, HOST_FOREIGN_OURS, "--stdin"},
    {"tag-output l prepend-rank ", 0, HOST_FOREIGN_OURS, "--tag-output"},
    {"version ", 0, HOST_FOREIGN_OURS, "--version"},
    {"help ", 0, HOST_FOREIGN_OURS, "--help"},
    {"genv ", 2, HOST_FOREIGN_VARIABLE, NULL},
    {"env ", 2, HOST_FOREIGN_OWN_VARIABLE, NULL},
    {"ppn N npernode perhost ", 1, HOST_FOREIGN_PES_PER_NODE, NULL},
    {"pernode ", 0, HOST_FOREIGN_PES_PER_NODE, NULL},
    {"map-by ", 1, HOST_FOREIGN_MAPPING, NULL},
    {"H host hosts hostlist ", 1, HOST_FOREIGN_HOST_LIST, NULL},
    {"f hostfile machinefile default-hostfile ", 1, HOST_FOREIGN_HOST_FILE, NULL},

    /* Permissions, and where processes are placed. */
    {"allow-run-as-root oversubscribe nooversubscribe use-hwthread-cpus bind-to-core bind-to-none "
     "bind-to-socket bycore bynode byslot bysocket ",
     0, HOST_FOREIGN_NOTHING, NULL},
    {"bind-to binding membind rank-by cpu-list cpu-set cpus-per-proc cpus-per-rank npersocket "
     "rankfile rf ",
     1, HOST_FOREIGN_NOTHING, NULL},
    /* The other library's own parts, and how it reaches other machines. */
    {"mca gmca omca pmixmca gpmixmca prtemca ", 2, HOST_FOREIGN_NOTHING, NULL},
    {"am tune prefix launcher launcher-exec bootstrap bootstrap-exec launch-agent rmk demux iface "
     "localhost personality max-vm-size nameserver topolib ",
     1, HOST_FOREIGN_NOTHING, NULL},
    {"noprefix disable-hostname-propagation disable-x enable-x hetero-nodes "
     "leave-session-attached do-not-resolve novm use-regexp preload-binary disable-recovery "
     "fwd-mpirun-port ",
     0, HOST_FOREIGN_NOTHING, NULL},
    /* The PEs inherit the whole environment anyway. */
    {"envall genvall ", 0, HOST_FOREIGN_NOTHING, NULL},
    {"envlist genvlist ", 1, HOST_FOREIGN_NOTHING, NULL},
    /* What the launcher says of itself. */
    {"q quiet v verbose report-bindings display-map display-allocation print-all-exitcodes "
     "report-state-on-timeout get-stack-traces display-devel-map display-topo print-rank-map "
     "display-devel-allocation display-diffable-map show-progress debug-daemons ",
     0, HOST_FOREIGN_NOTHING, NULL},
    {"display ", 1, HOST_FOREIGN_NOTHING, NULL},
};

const struct host_foreign_flag *host_foreign_flag_find(const char *word)
{
    if (word[0] != '-')
        return NULL;
    word += word[1] == '-' ? 2 : 1;
    const size_t length = strcspn(word, "= ");
    for (size_t i = 0; i < sizeof flags / sizeof *flags; i++)
        for (const char *name = flags[i].names; *name; name = strchr(name, ' ') + 1)
            if (strncmp(name, word, length) == 0 && name[length] == ' ' && word[length] != ' ')
                return &flags[i];
    return NULL;
}

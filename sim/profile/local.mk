# --profile in a core. The daemon reads the ledgers when the job has ended.
sim_shared_sources += sim/profile/ledger.c sim/profile/ledger.h
sim_core_sources += sim/profile/count.c sim/profile/count.h sim/profile/profile.c sim/profile/sites.c

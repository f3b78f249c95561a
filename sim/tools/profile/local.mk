# --profile in a PE. The daemon reads the counters when the job has ended.
sim_pe_sources += sim/tools/profile/profile.c

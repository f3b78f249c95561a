/* What symbols need in a library that lives inside other people's programs. */
#ifndef SIM_UTIL_ATTRIBUTES_H
#define SIM_UTIL_ATTRIBUTES_H

/* Initial-exec is one instruction, and our few words fit glibc's reserve for dlopen. */
#define SIM_THREAD_LOCAL _Thread_local __attribute__((tls_model("initial-exec")))

/* A function that takes the place of a library's, unless the program has its own. */
#define SIM_INTERPOSES __attribute__((weak, visibility("default")))

/* A declaration whose address is null unless something in the program defines it. */
#define SIM_IF_LINKED __attribute__((weak, visibility("default")))

#endif

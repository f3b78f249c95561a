/* Inside the host's library: its link to a board, and that board's memory. */
#ifndef HOST_SDK_HAL_HAL_H
#define HOST_SDK_HAL_HAL_H

#include <sys/stat.h>

#pragma GCC visibility push(default)
#include "host/sdk/hal/include/e-loader.h"
#include "host/sdk/hal/include/epiphany-hal-api-local.h"

/* The eSDK exports this, and some programs declare it. */
extern e_platform_t e_platform;
#pragma GCC visibility pop

#include "host/control/board_protocol.h"
#include "host/control/message.h"
#include "sim/segment/registers.h"
#include "sim/util/attributes.h"

#define HAL_ALL_CORES (~(host_core_mask)0)

struct hal_board {
    struct sim_segment segment;            /* its header is null until e_init has succeeded */
    uint8_t *windows[SIM_CHIP_MOST_CORES]; /* by core index */
    uint8_t *dram;
};

extern struct hal_board hal_board;

/* Where the epimesh command was built or installed. The link supplies it. */
extern const char hal_daemon_path[] __attribute__((visibility("default")));

/* Prints "PROGRAM: CALLER(): " and the reason on standard error. Returns E_ERR. */
int hal_fail(const char *caller, const char *format, ...) __attribute__((format(printf, 2, 3)));
void hal_trace(e_hal_diag_t level, const char *caller, const char *format, ...)
    __attribute__((format(printf, 3, 4)));

/* link.c. A link lasts until the process ends, so that memory outlives e_finalize. */
bool hal_link_open(enum sim_chip chip, char error[SIM_ERROR_BYTES]);
bool hal_is_initialized(const char *caller);

/* The program may have closed `fd`, and opened a file of its own under its number. */
void hal_forget_if_closed(int *fd, const struct stat *file);

/* -1 if the program has closed it. */
int hal_segment_descriptor(void);

/* Runs `epimesh daemon --private OPTION NAME`, and returns a socket of that type to it, or -1. */
int hal_start_daemon(int type, const char *option, const char *name, char error[SIM_ERROR_BYTES]);

/* Sends and frees a request. These return E_OK, or E_ERR once they have printed why. */
int hal_ask(const char *caller, struct host_draft *request);
int hal_ask_about(const char *caller, const char *command, host_core_mask mask);
int hal_tell(const char *caller, const char *command);

/* From now on Ctrl-C has the board say where the cores are, unless the host handles it itself. */
void hal_link_report_interrupts(void);
void hal_draft_add_context(struct host_draft *request);

/* hdf.c: what a platform description may choose. */
struct hal_description {
    enum sim_chip chip;
    char version[sizeof e_platform.version];
    uint32_t host_dram_address, dram_bytes;
};

bool hal_describe(const char *path, struct hal_description *description,
                  char error[SIM_ERROR_BYTES]);

/* group.c: some cores of a workgroup; none, once it has printed why, if they are not all in it. */
host_core_mask hal_core_mask(const char *caller, const e_epiphany_t *dev, unsigned row,
                             unsigned col, unsigned rows, unsigned cols);
host_core_mask hal_group_mask(const char *caller, const e_epiphany_t *dev);
struct sim_workgroup hal_workgroup(const e_epiphany_t *dev);

/* literal.c: the host uses these bytes of a core. `written` is null for a read. */
void hal_check_literal(const char *caller, const void *site, uint32_t slot, uint32_t begin,
                       size_t bytes, const void *written);

/* early_writes.c. Call these after a write to a core's memory, a load and a start. */
void hal_early_writes_note(uint32_t slot, uint32_t offset, size_t bytes);
void hal_early_writes_restore(const char *caller, const char *path, host_core_mask mask);
void hal_early_writes_forget(host_core_mask mask);

/* loader.c */
int hal_load(const char *caller, const char *path, const struct sim_workgroup *group,
             host_core_mask mask);

/* control.c. Of `group`, those that were reset are readied to run again if any of `mask` was. */
int hal_start(const char *caller, host_core_mask mask, host_core_mask group);
struct sim_register_view hal_register_view(uint32_t slot);
host_core_mask hal_in_state(host_core_mask mask, enum sim_core_state state);
int hal_reset(const char *caller, host_core_mask mask);
int hal_read_register(const char *caller, uint32_t slot, uint32_t offset, uint32_t *value);
int hal_write_register(const char *caller, uint32_t slot, uint32_t offset, uint32_t value);

/* debugger.c: with EHAL_GDBSERVER set, waits until a debugger has one of these cores. */
void hal_await_debugger(host_core_mask mask);

/* Lets a gdb that runs the host attach to these cores, which hold at their gates. */
void hal_announce_cores(host_core_mask mask);

/* copy.c: between the host's own memory and memory that cores are using. */
void hal_copy_in(void *to, const void *shared, size_t bytes);
void hal_copy_out(void *shared, const void *from, size_t bytes);

/* polling.c. Call these before a read, after anything to which cores may react, and after a sleep.
 */
void hal_note_read(const void *shared);
void hal_note_write(host_core_mask mask);
void hal_note_sleep(void);

/* sleep.c: the library's own sleep, for which no core has to catch up. */
void hal_nap(unsigned microseconds);

/* A page-aligned view, as the eSDK describes one. */
e_mmap_t hal_mapping(uint32_t address, void *base, size_t bytes);

static inline uint8_t *hal_window(uint32_t slot)
{
    return hal_board.windows[host_index_of_slot(slot)];
}

/* For --race: see order.h. */
void hal_order_after_sleep(void);

/* stop.c. Lets the board end the host, with its streams flushed, unless it uses that signal. */
void hal_stop_when_told(void);

#endif

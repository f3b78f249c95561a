/* oshrun --gdb on a host program, which loads its cores itself: gdb runs it, and follows. */
#include <elf.h>
#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include "host/tools/gdb/command.h"
#include "host/util/util.h"
#include "sim/segment/chip.h"

/* By its strings, which a stripped program has too: e-hal's name, or one of e-hal's own. */
bool host_is_host_program(const char *path)
{
    static const char *const signs[] = {"libe-hal.so", "libe-loader.so", "EHAL_GDBSERVER"};
    int fd = open(path, O_RDONLY | O_CLOEXEC);
    const off_t bytes = fd < 0 ? 0 : lseek(fd, 0, SEEK_END);
    void *file =
        bytes > SELFMAG ? mmap(NULL, (size_t)bytes, PROT_READ, MAP_PRIVATE, fd, 0) : MAP_FAILED;
    host_close(&fd);
    if (file == MAP_FAILED)
        return false;
    bool found = false;
    for (size_t i = 0; memcmp(file, ELFMAG, SELFMAG) == 0 && i < sizeof signs / sizeof *signs; i++)
        found = found || memmem(file, (size_t)bytes, signs[i], strlen(signs[i]) + 1);
    munmap(file, (size_t)bytes);
    return found;
}

static pid_t gdb_pid;

static void pass_to_gdb(int number)
{
    kill(gdb_pid, number);
}

/* gdb writes the program's status as a byte. The terminal's Ctrl-C reaches gdb by itself. */
static int await_gdb(int status_fd)
{
    signal(SIGINT, SIG_IGN);
    signal(SIGTERM, pass_to_gdb);
    signal(SIGHUP, pass_to_gdb);
    int wait_status = 0;
    while (waitpid(gdb_pid, &wait_status, 0) < 0 && errno == EINTR)
        continue;
    if (WIFSIGNALED(wait_status)) {
        host_complain("gdb was killed by signal %d (%s)", WTERMSIG(wait_status),
                      strsignal(WTERMSIG(wait_status)));
        return SIM_EXIT_FAILURE;
    }
    uint8_t status = 0;
    while (read(status_fd, &status, 1) == 1) /* of the last run */
        continue;
    return status;
}

int host_gdb_run_host_program(const struct host_request *request, const char *target)
{
    const uint32_t side = sim_chip_side(SIM_CHIP_E64); /* the program has yet to choose its chip */
    char error[SIM_ERROR_BYTES];
    char **command = NULL;
    uint32_t pe = 0;
    int ends[2] = {-1, -1};
    int status = SIM_EXIT_FAILURE;
    if (pipe2(ends, O_CLOEXEC | O_NONBLOCK) < 0)
        host_complain("cannot open a pipe for gdb: %s", strerror(errno));
    else if (!host_gdb_parse_target(target, &(struct sim_workgroup){0, side, side, side * side},
                                    &pe, error) ||
             !(command = host_gdb_command(sim_format("mesh-host %s %d", target, ends[1]).text,
                                          request, error)))
        host_complain("--gdb: %s", error);
    else if ((gdb_pid = host_gdb_start(command, request->working_directory, ends[1], error)) < 0)
        host_complain("%s", error);
    else
        status = await_gdb(ends[0]);
    host_free_words(command);
    host_close_all(ends, 2);
    return status;
}

#include "host/daemon/fork_server.h"

#include <errno.h>
#include <fcntl.h>
#include <gelf.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include "host/daemon/mesh.h"
#include "host/util/util.h"

enum {
    ANSWER_SECONDS = 2 /* a server may be stopped, and executing the program is never wrong */
};

static bool has_program(const struct host_fork_server *server, const struct host_launch *launch)
{
    return server->path == launch->path && server->argv == launch->argv &&
           server->environment == launch->environment && server->directory == launch->directory;
}

/* A preinit array runs before every library's constructor. A sanitizer has one. */
static bool dynamic_section_allows_fork(Elf *elf, Elf_Scn *section, size_t strings)
{
    Elf_Data *const data = elf_getdata(section, NULL);
    bool uses_library = false;
    GElf_Dyn entry;
    for (int i = 0; data && gelf_getdyn(data, i, &entry) && entry.d_tag != DT_NULL; i++) {
        const char *const needed =
            entry.d_tag == DT_NEEDED ? elf_strptr(elf, strings, entry.d_un.d_val) : NULL;
        if (entry.d_tag == DT_PREINIT_ARRAY || (needed && !sim_library_can_be_forked(needed)))
            return false;
        uses_library |= needed && strstr(needed, "libshmem.so");
    }
    return uses_library;
}

/* Whether the shared library's constructor is the first code in the program that matters. */
static bool can_be_forked(const char *path)
{
    int fd = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    elf_version(EV_CURRENT);
    Elf *const elf = elf_begin(fd, ELF_C_READ, NULL);
    bool allowed = false;
    GElf_Shdr header;
    for (Elf_Scn *section = NULL; (section = elf_nextscn(elf, section));)
        if (gelf_getshdr(section, &header) && header.sh_type == SHT_DYNAMIC)
            allowed = dynamic_section_allows_fork(elf, section, header.sh_link);
    elf_end(elf);
    host_close(&fd);
    return allowed;
}

int host_fork_server_offer(struct host_fork_server *server, const struct host_launch *launch)
{
    /* A PE that reads a terminal gives up /dev/tty, and its children could not get that back. */
    if (has_program(server, launch) || (launch->reads_input && isatty(launch->console->input)))
        return -1;
    host_fork_server_close(server);
    *server = (struct host_fork_server){.path = launch->path,
                                        .directory = launch->directory,
                                        .argv = launch->argv,
                                        .environment = launch->environment};
    int ends[2];
    if (!can_be_forked(launch->path) ||
        socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, ends) != 0)
        return -1;
    const struct timeval patience = {.tv_sec = ANSWER_SECONDS};
    setsockopt(ends[0], SOL_SOCKET, SO_RCVTIMEO, &patience, sizeof patience);
    server->is_open = true;
    server->socket = ends[0];
    return ends[1];
}

static bool is_child(pid_t pid)
{
    siginfo_t info;
    return pid > 0 && waitid(P_PID, (id_t)pid, &info, WEXITED | WNOHANG | WNOWAIT) == 0;
}

bool host_fork_server_ask(struct host_fork_server *server, const struct host_launch *launch,
                          const struct sim_fork_request *request)
{
    const bool asked = server->is_open && !server->is_shut_down && has_program(server, launch) &&
                       sim_fork_request_send(server->socket, request);
    server->unanswered += asked;
    return asked;
}

void host_fork_server_ask_no_more(const struct host_fork_server *server)
{
    if (server->is_open)
        shutdown(server->socket, SHUT_WR);
}

/* After the shutdown an answer is either here already, or fails in the process that sends it. */
bool host_fork_server_next_answer(struct host_fork_server *server, struct sim_fork_answer *answer)
{
    while (server->unanswered > 0) {
        const ssize_t size =
            recv(server->socket, answer, sizeof *answer, server->is_shut_down ? MSG_DONTWAIT : 0);
        if (size == sizeof *answer) {
            server->unanswered--;
            if (is_child(answer->pid))
                return true;
        } else if (size < 0 && (errno == EINTR || errno == ECONNRESET)) {
            continue; /* a reset is reported once, ahead of the answers that came before it */
        } else if (server->is_shut_down) {
            server->unanswered = 0;
        } else {
            shutdown(server->socket, SHUT_RDWR);
            server->is_shut_down = true;
        }
    }
    return false;
}

void host_fork_server_close(struct host_fork_server *server)
{
    if (server->is_open)
        close(server->socket);
    server->is_open = false;
}

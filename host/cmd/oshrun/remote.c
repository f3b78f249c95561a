/* oshrun's side of a job on a standing board: it passes on signals, and waits for the status. */
#include <poll.h>
#include <signal.h>
#include <sys/signalfd.h>
#include <unistd.h>

#include "host/cmd/oshrun/remote.h"
#include "host/control/board_client.h"
#include "host/control/board_protocol.h"
#include "host/control/client.h"

static void send_request(int socket, const struct host_request *request)
{
    size_t argc = 0;
    while (request->argv[argc])
        argc++;
    struct host_draft draft = {0};
    host_draft_add(&draft, "submit");
    host_draft_add_path(&draft, request->path);
    host_draft_add_directory(&draft);
    host_draft_add_number(&draft, request->given_count);
    host_draft_add_number(&draft, argc);
    for (size_t i = 0; i < request->given_count; i++)
        host_draft_add(&draft, request->given[i]);
    host_draft_add_words(&draft, request->argv);
    host_draft_add_words(&draft, environ);
    host_draft_add_standard_descriptors(&draft);
    host_draft_send(&draft, socket); /* if this fails, what comes back says why */
}

static void send_signal(int socket, uint32_t number)
{
    struct host_draft draft = {0};
    host_draft_add(&draft, "signal");
    host_draft_add_number(&draft, number);
    host_draft_send(&draft, socket);
}

static int catch_signals(void)
{
    static const int passed[] = {SIGINT, SIGTERM, SIGQUIT, SIGHUP, SIGUSR1, SIGUSR2, SIGTSTP};
    sigset_t set;
    sigemptyset(&set);
    for (size_t i = 0; i < sizeof passed / sizeof *passed; i++) {
        struct sigaction before;
        sigaction(passed[i], NULL, &before);
        if (before.sa_handler != SIG_IGN || (passed[i] != SIGHUP && passed[i] != SIGTSTP))
            sigaddset(&set, passed[i]);
    }
    sigprocmask(SIG_BLOCK, &set, NULL);
    return signalfd(-1, &set, SFD_CLOEXEC);
}

static void pass_signals_until_reply(int socket, int signals)
{
    struct pollfd watched[] = {{.fd = socket, .events = POLLIN}, {.fd = signals, .events = POLLIN}};
    while (poll(watched, 2, -1) < 0 || !watched[0].revents) {
        struct signalfd_siginfo caught;
        if (!watched[1].revents || read(signals, &caught, sizeof caught) != sizeof caught)
            continue;
        watched[1].revents = 0;
        if (caught.ssi_signo != SIGTSTP) {
            send_signal(socket, caught.ssi_signo);
            continue;
        }
        send_signal(socket, SIGSTOP);
        raise(SIGSTOP);
        send_signal(socket, SIGCONT);
    }
}

static bool run(const struct host_request *request, const char *board, uint64_t *status,
                char error[SIM_ERROR_BYTES])
{
    int socket = host_board_connect(board, error);
    if (socket < 0)
        return false;
    int signals = catch_signals();
    send_request(socket, request);
    pass_signals_until_reply(socket, signals);
    struct host_message reply;
    const bool done =
        host_client_receive(socket, &reply, error) &&
        ((reply.count == 2 && host_parse_number(reply.words[1], 0, UINT8_MAX, status)) ||
         host_fail(error, "the board's reply has no status"));
    host_message_free(&reply);
    host_close(&signals);
    host_close(&socket);
    return done;
}

int host_run_on_board(const struct host_request *request, const char *board)
{
    char error[SIM_ERROR_BYTES];
    uint64_t status = 0;
    if (run(request, board, &status, error))
        return (int)status;
    host_complain("%s", error);
    return SIM_EXIT_FAILURE;
}

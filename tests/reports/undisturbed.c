/* Each PE is in a system call until the FIFO "go" is written to. See undisturbed.test. */
#include <fcntl.h>
#include <spawn.h>
#include <sys/epoll.h>
#include <unistd.h>

#include "tests/api/job.h"

static void say_ready(void)
{
    printf("ready %d %d\n", me, (int)getpid());
    fflush(stdout);
}

/* A stop makes this call fail. */
static void await_event(void)
{
    struct epoll_event event = {.events = EPOLLIN};
    const int events = epoll_create1(0);
    EXPECT_EQ(epoll_ctl(events, EPOLL_CTL_ADD, open("go", O_RDONLY | O_NONBLOCK), &event), 0);
    say_ready();
    EXPECT_EQ(epoll_wait(events, &event, 1, -1), 1);
}

/* It cannot be stopped until its child has opened the FIFO, as in a long write to a disk. */
static void await_spawn(void)
{
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "go", O_RDONLY, 0);
    say_ready();
    char *const argv[] = {(char *)"true", NULL};
    EXPECT_EQ(posix_spawnp(&(pid_t){0}, argv[0], &actions, NULL, argv, environ), 0);
    posix_spawn_file_actions_destroy(&actions);
}

int main(void)
{
    start_job();
    if (me == 0)
        await_event();
    else
        await_spawn();
    return finish_job();
}

/* System calls whose pointers are SRAM's local addresses, from the one in the first argument on. */
#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <pthread.h>
#include <semaphore.h>
#include <signal.h>
#include <spawn.h>
#include <stdlib.h>
#include <sys/epoll.h>
#include <sys/ioctl.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/sysinfo.h>
#include <sys/uio.h>
#include <sys/utsname.h>
#include <sys/wait.h>
#include <unistd.h>

#include "tests/exact/core.h"

static uintptr_t base, next;

/* Zeroed SRAM, which lasts for the case. */
static void *room(size_t bytes)
{
    const uintptr_t address = next;
    next += (bytes + 7) / 8 * 8;
    return memset((void *)address, 0, bytes);
}

#define NEW(type) ((type *)room(sizeof(type)))

static char *text(const char *words)
{
    return memcpy(room(strlen(words) + 1), words, strlen(words));
}

static char *own_name(const char *stem)
{
    char *const name = room(16);
    snprintf(name, 16, "%s%u", stem, my_number());
    return name;
}

/* It comes first, while the other cores' memory is still closed. */
static void on_another_core(void)
{
    int ends[2];
    unsigned chip;
    EXPECT_EQ(pipe(ends), 0);
    EXPECT_EQ(write(ends[1], on_core(my_number() + 1, (void *)0x2c), 4), 4);
    EXPECT(read(ends[0], &chip, 4) == 4 && chip == e_group_config.chiptype);
}

static void files(void)
{
    next = base;
    char *const name = own_name("file"), *const to = room(16);
    const int fd = open(name, O_RDWR | O_CREAT | O_TRUNC, 0600);
    EXPECT_EQ(write(fd, text("abc"), 3), 3);
    EXPECT_EQ(syscall(SYS_write, fd, text("def"), 3), 3);
    EXPECT_EQ(pwrite(fd, text("X"), 1, 1), 1);
    EXPECT(pread(fd, to, 16, 0) == 6 && strcmp(to, "aXcdef") == 0);
    EXPECT_EQ(lseek(fd, 0x1000, SEEK_SET), 0x1000); /* a number stays as it is */
    struct flock *const lock = NEW(struct flock);
    lock->l_type = F_WRLCK;
    EXPECT(fcntl(fd, F_GETLK, lock) == 0 && lock->l_type == F_UNLCK);
    EXPECT(fcntl(fd, F_DUPFD, 0x40) == 0x40 && close(0x40) == 0);
    struct statx *const status = NEW(struct statx);
    EXPECT(statx(AT_FDCWD, name, 0, STATX_SIZE, status) == 0 && status->stx_size == 6);
    EXPECT_EQ(close(fd) | unlink(name), 0);
}

static void paths(void)
{
    next = base;
    char *const folder = own_name("folder"), *const link = own_name("link"),
                *const moved = own_name("moved"), *const to = room(64);
    EXPECT_EQ(mkdirat(AT_FDCWD, folder, 0700) | symlinkat(folder, AT_FDCWD, link), 0);
    EXPECT_EQ(renameat(AT_FDCWD, link, AT_FDCWD, moved), 0);
    EXPECT(readlinkat(AT_FDCWD, moved, to, 64) > 0 && strcmp(to, folder) == 0);
    struct timespec *const times = room(2 * sizeof *times);
    times[1].tv_sec = 1234;
    struct stat *const status = NEW(struct stat);
    EXPECT(utimensat(AT_FDCWD, moved, times, 0) == 0 && stat(folder, status) == 0);
    EXPECT_EQ(status->st_mtime, 1234);
    DIR *const listing = opendir(folder);
    EXPECT(listing && syscall(SYS_getdents64, dirfd(listing), to, 64) > 0 && !closedir(listing));
    EXPECT_EQ(remove(moved) | rmdir(folder), 0);
    EXPECT(access(folder, F_OK) == -1 && errno == ENOENT);
}

static void vectors(void)
{
    next = base;
    int *const ends = room(2 * sizeof *ends), *const unread = NEW(int);
    char *const first = text("ab"), *const to = room(8), own[4] = "";
    static const struct iovec constant[] = {{(void *)0x7000, 2}, {(char *)"ef", 2}};
    memcpy(constant[0].iov_base, "cd", 2);
    EXPECT_EQ(pipe2(ends, O_NONBLOCK), 0);
    EXPECT_EQ(writev(ends[1], &(struct iovec){first, 2}, 1), 2);
    EXPECT_EQ(writev(ends[1], constant, 2), 4);
    EXPECT(ioctl(ends[0], FIONREAD, unread) == 0 && *unread == 6);
    struct iovec *const parts = room(2 * sizeof *parts);
    parts[0] = (struct iovec){own, 3};
    parts[1] = (struct iovec){to, 7};
    EXPECT(readv(ends[0], parts, 2) == 6 && parts[1].iov_base == to);
    EXPECT(strcmp(own, "abc") == 0 && strcmp(to, "def") == 0);
}

static void sockets(void)
{
    next = base;
    int *const ends = room(2 * sizeof *ends), *const type = NEW(int);
    socklen_t *const length = NEW(socklen_t);
    char *const to = room(8);
    *length = sizeof *type;
    EXPECT_EQ(socketpair(AF_UNIX, SOCK_DGRAM | SOCK_NONBLOCK, 0, ends), 0);
    EXPECT(getsockopt(ends[0], SOL_SOCKET, SO_TYPE, type, length) == 0 && *type == SOCK_DGRAM);
    EXPECT_EQ(send(ends[0], text("one"), 3, 0), 3);
    EXPECT(recvfrom(ends[1], to, 8, 0, NULL, NULL) == 3 && strcmp(to, "one") == 0);

    struct iovec out = {text("three"), 5}, *const in = NEW(struct iovec);
    struct mmsghdr two[] = {{.msg_hdr = {.msg_iov = &out, .msg_iovlen = 1}},
                            {.msg_hdr = {.msg_iov = &out, .msg_iovlen = 1}}};
    EXPECT(sendmmsg(ends[0], two, 2, 0) == 2 && two[1].msg_len == 5);
    struct msghdr *const message = NEW(struct msghdr);
    *in = (struct iovec){to, 4};
    *message = (struct msghdr){
        .msg_iov = in, .msg_iovlen = 1, .msg_control = room(32), .msg_controllen = 32};
    EXPECT(recvmsg(ends[1], message, 0) == 4 && strcmp(to, "thre") == 0);
    EXPECT(message->msg_flags == MSG_TRUNC && message->msg_controllen == 0);
    EXPECT(message->msg_iov == in);
}

static void readiness(void)
{
    next = base;
    int ends[2];
    EXPECT(pipe(ends) == 0 && write(ends[1], "a", 1) == 1);
    struct pollfd *const polled = NEW(struct pollfd);
    *polled = (struct pollfd){.fd = ends[0], .events = POLLIN};
    EXPECT(ppoll(polled, 1, NEW(struct timespec), NULL) == 1 && polled->revents == POLLIN);
    fd_set *const set = NEW(fd_set);
    FD_SET(ends[0], set);
    EXPECT_EQ(pselect(ends[0] + 1, set, NULL, NULL, NULL, NEW(sigset_t)), 1);
    struct epoll_event *const wanted = NEW(struct epoll_event), *const got = room(sizeof *got);
    *wanted = (struct epoll_event){EPOLLIN, {.u32 = 0x2000}};
    const int watcher = epoll_create1(0);
    EXPECT_EQ(epoll_ctl(watcher, EPOLL_CTL_ADD, ends[0], wanted), 0);
    EXPECT(epoll_wait(watcher, got, 1, 0) == 1 && got->data.u32 == 0x2000);
}

static void process(void)
{
    next = base;
    struct utsname *const system = NEW(struct utsname);
    EXPECT(uname(system) == 0 && strcmp(system->sysname, "Linux") == 0);
    struct sysinfo *const facts = NEW(struct sysinfo);
    EXPECT(sysinfo(facts) == 0 && facts->totalram > 0);
    struct rlimit *const limit = NEW(struct rlimit);
    EXPECT(getrlimit(RLIMIT_NOFILE, limit) == 0 && limit->rlim_cur > 0);
    cpu_set_t *const cpus = NEW(cpu_set_t);
    EXPECT(sched_getaffinity(0, sizeof *cpus, cpus) == 0 && CPU_COUNT(cpus) > 0);
    struct timespec *const used = NEW(struct timespec);
    EXPECT(clock_gettime(CLOCK_PROCESS_CPUTIME_ID, used) == 0 && used->tv_sec + used->tv_nsec > 0);
    char *const name = room(16);
    EXPECT(prctl(PR_GET_NAME, name) == 0 && strcmp(name, "system_calls") == 0);
    EXPECT_EQ(sigpending(NEW(sigset_t)), 0);
}

static void child(void)
{
    next = base;
    char *const arguments[] = {(char *)"sh", text("-c"), text("exit $CODE"), NULL};
    char **const environment = room(2 * sizeof *environment);
    int *const status = NEW(int);
    pid_t pid;
    environment[0] = text("CODE=7");
    EXPECT_EQ(posix_spawn(&pid, text("/bin/sh"), NULL, NULL, arguments, environment), 0);
    EXPECT(waitpid(pid, status, 0) == pid && WEXITSTATUS(*status) == 7);
}

static void *post(void *semaphore)
{
    usleep(10000);
    sem_post(semaphore);
    return NULL;
}

static void thread(void)
{
    next = base;
    sem_t *const semaphore = NEW(sem_t);
    pthread_t poster;
    EXPECT_EQ(sem_init(semaphore, 0, 0) | pthread_create(&poster, NULL, post, semaphore), 0);
    EXPECT_EQ(TEMP_FAILURE_RETRY(sem_wait(semaphore)) | pthread_join(poster, NULL), 0);
    files();
}

static void null_pointers(void)
{
    int ends[2];
    void *const volatile null = NULL;
    EXPECT_EQ(pipe(ends), 0);
    EXPECT(write(ends[1], null, 4) == -1 && errno == EFAULT);
    EXPECT(writev(ends[1], null, 1) == -1 && errno == EFAULT);
    EXPECT(writev(ends[1], &(struct iovec){(char *)null + 8, 4}, 1) == -1 && errno == EFAULT);
    EXPECT(uname(null) == -1 && errno == EFAULT);
}

int main(int argc, char **argv)
{
    static const struct test_case cases[] = {
        CASE(files),   CASE(paths), CASE(vectors), CASE(sockets),       CASE(readiness),
        CASE(process), CASE(child), CASE(thread),  CASE(null_pointers), {0}};
    base = argc > 1 ? strtoul(argv[1], NULL, 0) : 0x4000;
    on_another_core();
    return run_cases(cases, argc > 2 ? argv[2] : NULL);
}

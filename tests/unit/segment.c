/* The segment against damage, and on a system that cannot punch holes. */
#include <errno.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include "sim/segment/chip.h"
#include "sim/segment/launch.h"
#include "tests/tap.h"

static struct sim_segment segment;
static char error[SIM_ERROR_BYTES];

/* Replaces the C library's. */
int fallocate(int fd, int mode, off_t offset, off_t len)
{
    (void)fd, (void)mode, (void)offset, (void)len;
    errno = EOPNOTSUPP;
    return -1;
}

static uint8_t byte_at(uint64_t at)
{
    uint8_t byte = 0;
    EXPECT_EQ(pread(segment.fd, &byte, 1, (off_t)at), 1);
    return byte;
}

NAMED_CASE(window_is_cleared_without_holes)
{
    const uint64_t begin = sim_window_at(segment.header, 1), end = begin + SIM_WINDOW_BYTES;
    const uint64_t places[] = {begin - 1, begin, begin + 70000, end - 1, end};
    for (size_t i = 0; i < sizeof places / sizeof *places; i++)
        EXPECT_EQ(pwrite(segment.fd, "x", 1, (off_t)places[i]), 1);
    struct stat before, after;
    fstat(segment.fd, &before);
    sim_window_clear(&segment, 1);
    fstat(segment.fd, &after);
    for (size_t i = 0; i < sizeof places / sizeof *places; i++)
        EXPECT_EQ(byte_at(places[i]), places[i] < begin || places[i] >= end ? 'x' : 0);
    EXPECT_EQ(after.st_blocks, before.st_blocks);
}

/* The kernel refuses to read into memory that cannot be written, with no signal. */
static bool is_writable(const void *address)
{
    return pread(segment.fd, (void *)address, 1, (off_t)segment.header->windows_at) == 1;
}

NAMED_CASE(what_pes_only_read_is_read_only)
{
    struct sim_segment view;
    EXPECT(sim_segment_open(&view, dup(segment.fd), error));
    EXPECT(!is_writable(view.header));
    EXPECT(!is_writable(view.assignments));
    EXPECT(!is_writable((const uint8_t *)view.header + view.header->control_bytes));
    EXPECT(is_writable(view.cores));
    sim_segment_close(&view);
}

NAMED_CASE(overwritten_header_is_refused_until_restored)
{
    struct sim_segment view;
    EXPECT_EQ(pwrite(segment.fd, "x", 1, offsetof(struct sim_header, rows)), 1);
    EXPECT_EQ(segment.header->rows, 4);
    EXPECT(!sim_segment_open(&view, segment.fd, error) && strstr(error, "overwritten"));
    sim_segment_restore_header(&segment);
    EXPECT(sim_segment_open(&view, dup(segment.fd), error));
    sim_segment_close(&view);
}

NAMED_CASE(broken_list_of_barriers_is_dropped)
{
    const struct sim_workgroup group = sim_grid_for(1);
    const uint32_t seconds[] = {0, 1, SIM_BARRIERS + 1}; /* an end, a loop, and out of the pool */
    for (size_t i = 0; i < sizeof seconds / sizeof *seconds; i++) {
        segment.cores[0].first_barrier = 1;
        segment.barrier_pool[0].next = seconds[i];
        sim_core_prepare(&segment, &group, 0, 0);
        EXPECT_EQ(segment.cores[0].first_barrier, seconds[i] == 0);
    }
}

NAMED_CASE(pid_is_only_a_claim)
{
    segment.cores[0].pid = getpid();
    EXPECT_EQ(sim_core_pid(&segment, 0), getpid());
    segment.cores[0].pid = getppid();
    EXPECT_EQ(sim_core_pid(&segment, 0), 0);
    segment.cores[0].pid = -1;
    EXPECT_EQ(sim_core_pid(&segment, 0), 0);
}

__attribute__((constructor)) static void set_up(void)
{
    const struct sim_plan plan = sim_chip_plan(SIM_CHIP_E16);
    EXPECT(sim_segment_create(&segment, &plan, error));
}

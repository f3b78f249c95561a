/*
 * Usage: scribble SEED DECOY. PE 0 overwrites parts of the shared segment, which it reaches through
 * a descriptor so that even the read-only parts are hit. The job never ends by itself.
 *
 * A field that holds a pid gets only DECOY, a process that the test has started. So not even a
 * daemon that believed it could harm anything else.
 */
#include <fcntl.h>
#include <shmem.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "sim/abi/markup.h"
#include "sim/segment/profile_counters.h"
#include "tests/expect.h"
#include "tests/random.h"

#ifdef WITH_INTERRUPTS
#include <e-lib.h>
#endif

enum pattern {
    NOISE,
    ZEROS,
    ONES,
    SMALL_NUMBERS,
    SPRINKLED, /* most words stay, so that what is left gets past the first test */
    PATTERNS
};

static struct sim_header header;
static struct random stream;
static int segment;
static uint32_t decoy;
static long flag;

static void open_segment(void)
{
    const char *const launch = getenv("EPIMESH_CORE");
    EXPECT(launch);
    char *rest = strchr(launch, ',');
    const long daemon = strtol(rest + 1, &rest, 10), fd = strtol(rest + 1, NULL, 10);
    char path[SIM_NAME_BYTES];
    snprintf(path, sizeof path, "/proc/%ld/fd/%ld", daemon, fd);
    segment = open(path, O_RDWR | O_LARGEFILE);
    EXPECT_EQ(pread64(segment, &header, sizeof header, 0), sizeof header);
    EXPECT_EQ(header.magic, SIM_MAGIC);
}

static void write_at(uint64_t at, const void *bytes, size_t count)
{
    EXPECT_EQ(pwrite64(segment, bytes, count, (off64_t)at), count);
}

static void write_word(uint64_t at, uint32_t word)
{
    write_at(at, &word, sizeof word);
}

static bool is_core_field(uint64_t at, size_t field)
{
    return at >= header.cores_at && at < header.control_blocks_at &&
           (at - header.cores_at) % sizeof(struct sim_core) == field;
}

static bool holds_pid(uint64_t at)
{
    return at == offsetof(struct sim_header, creator) ||
           is_core_field(at, offsetof(struct sim_core, pid)) ||
           (at >= header.control_blocks_at && at < header.thread_records_at &&
            (at - header.control_blocks_at) % sizeof(struct sim_control_block) ==
                offsetof(struct sim_control_block, watcher)) ||
           (at >= header.thread_records_at && at < header.barrier_pool_at &&
            (at - header.thread_records_at) % sizeof(struct sim_thread_record) ==
                offsetof(struct sim_thread_record, wait.thread));
}

static uint32_t word_for(enum pattern pattern, uint32_t old)
{
    if (pattern == SPRINKLED) {
        if (random_below(&stream, 8) != 0)
            return old;
        pattern = random_below(&stream, SPRINKLED);
    }
    if (pattern == NOISE)
        return (uint32_t)random_next(&stream);
    return pattern == ZEROS ? 0 : pattern == ONES ? UINT32_MAX : random_below(&stream, 5);
}

static void scribble(uint64_t at, uint64_t bytes, enum pattern pattern)
{
    for (const uint64_t end = at + bytes; at < end;) {
        uint32_t words[1024];
        const ssize_t got =
            pread64(segment, words, end - at < sizeof words ? end - at : sizeof words, (off64_t)at);
        if (got <= 0)
            return;
        for (size_t i = 0; i < (size_t)got / sizeof *words; i++) {
            const uint64_t place = at + i * sizeof *words;
            words[i] = holds_pid(place) ? decoy : word_for(pattern, words[i]);
            /* That is a legal way to end, with no report. */
            if (is_core_field(place, offsetof(struct sim_core, abort_reason)) &&
                words[i] == SIM_ABORT_GLOBAL_EXIT)
                words[i] = SIM_ABORT_NONE;
        }
        write_at(at, words, (size_t)got);
        at += (uint64_t)got;
    }
}

/* The start of each part, which is what is in use, and now and then a place further in. */
static void scribble_on_parts(void)
{
    const uint64_t profile = header.areas[SIM_AREA_PROFILE].at;
    const uint64_t starts[] = {0,
                               header.assignments_at,
                               header.common_at,
                               header.cores_at,
                               header.control_blocks_at + SIM_CONTROL_BYTES,
                               header.control_blocks_at,
                               header.thread_records_at,
                               header.barrier_pool_at,
                               header.bounce_buffers_at,
                               header.areas[SIM_AREA_DRAM].at,
                               header.areas[SIM_AREA_SCHEDULE].at,
                               profile,
                               profile + offsetof(struct sim_counters, sites),
                               profile + offsetof(struct sim_counters, flows),
                               profile + offsetof(struct sim_counters, calls),
                               header.windows_at};
    for (size_t i = 0; i < sizeof starts / sizeof *starts; i++) {
        if (random_below(&stream, 2))
            continue;
        const uint64_t skipped = random_below(&stream, 4) ? 0 : random_below(&stream, 256);
        scribble(starts[i] + sizeof(uint32_t) * skipped, UINT64_C(256) << random_below(&stream, 9),
                 random_below(&stream, PATTERNS));
    }
}

/* Every core names the decoy as its process, and each wait names it as its thread. */
static void claim_decoy(void)
{
    for (uint32_t slot = 0; slot < header.rows << header.col_bits; slot++) {
        write_word(header.cores_at + slot * sizeof(struct sim_core) +
                       offsetof(struct sim_core, pid),
                   decoy);
        write_word(header.thread_records_at + slot * sizeof(struct sim_thread_record) +
                       offsetof(struct sim_thread_record, wait.thread),
                   decoy);
    }
#ifdef WITH_INTERRUPTS
    e_irq_set(0, 1, E_USER_INT);
#endif
}

/* It asks for the decoy's stack. The job starts at slot 0. */
static void forge_report(const char *heading)
{
    char text[SIM_ERROR_BYTES];
    snprintf(text, sizeof text, "%s\n" SIM_MARKUP("stack %u 0"), heading, decoy);
    write_at(header.control_blocks_at + offsetof(struct sim_control_block, report), text,
             sizeof text);
    write_word(header.cores_at + offsetof(struct sim_core, abort_status), SIM_EXIT_MISUSE);
    write_word(header.cores_at + offsetof(struct sim_core, abort_reason), SIM_ABORT_REPORT);
    write_word(header.cores_at + offsetof(struct sim_core, cause), 1);
}

static void do_damage(uint64_t seed)
{
    stream.state = seed;
    if (seed == 0)
        claim_decoy();
    else if (seed == 1 || seed == 3)
        forge_report(seed == 1 ? "epimesh: forged" : "\2\1");
    else if (seed % 8 == 2) /* a loop that runs over everything */
        scribble(0, header.thread_records_at + (1 << 20),
                 seed == 2 ? ZEROS : random_below(&stream, PATTERNS));
    else
        scribble_on_parts();
}

int main(int argc, char **argv)
{
    EXPECT_EQ(argc, 3);
    decoy = (uint32_t)strtoul(argv[2], NULL, 10);
    shmem_init();
    shmem_team_t team;
    shmem_team_split_strided(SHMEM_TEAM_WORLD, 0, 2, 2, NULL, 0, &team);
    shmem_long_p(&flag, 0, (shmem_my_pe() + 1) % shmem_n_pes());
    if (team != SHMEM_TEAM_INVALID)
        shmem_team_sync(team);
    shmem_barrier_all();
    if (shmem_my_pe() == 0) {
        open_segment();
        usleep(30000); /* for the others to fall asleep */
        do_damage(strtoull(argv[1], NULL, 10));
        puts("scribbled");
    } else if (shmem_my_pe() == 1) {
        shmem_long_wait_until(&flag, SHMEM_CMP_EQ, 1);
    } else {
        shmem_barrier_all();
    }
    for (;;)
        pause();
}

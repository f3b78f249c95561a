#include "sim/segment/segment.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <sched.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/statvfs.h>
#include <unistd.h>

#include "sim/segment/chip.h"
#include "sim/segment/mapping.h"
#include "sim/util/atomic.h"
#include "sim/util/cpus.h"
#include "sim/util/hash.h"
#include "sim/util/size.h"
#include "sim/util/string.h"

enum {
    REGION_ALIGNMENT = 1 << 16, /* a multiple of every page size */
    ADDRESS_BITS = 46,
};

_Static_assert(sizeof(struct sim_header) % 8 == 0, "the layout is the same in 32-bit builds");

static uint64_t align_region(uint64_t bytes)
{
    return (bytes + REGION_ALIGNMENT - 1) & ~(uint64_t)(REGION_ALIGNMENT - 1);
}

static uint64_t slot_count(const struct sim_header *header)
{
    return (uint64_t)header->rows << header->col_bits;
}

uint64_t sim_window_at(const struct sim_header *header, uint32_t slot)
{
    return header->windows_at + ((uint64_t)slot << header->window_bits);
}

static uint64_t segment_bytes(const struct sim_header *header)
{
    return sim_window_at(header, (uint32_t)slot_count(header));
}

/* The extra is for the redzones between blocks, so that the whole request can be allocated. */
uint64_t sim_heap_bytes_for(uint64_t bytes)
{
    return align_region(bytes + bytes / 16 + 1);
}

static bool plan_windows(struct sim_header *header, uint64_t heap_bytes, uint64_t globals_bytes,
                         char error[SIM_ERROR_BYTES])
{
    header->heap_bytes = sim_heap_bytes_for(heap_bytes);
    header->window_bits = size_bits_for(header->heap_bytes + globals_bytes);
    if (header->window_bits + size_bits_for(slot_count(header)) <= ADDRESS_BITS)
        return true;
    return sim_error(error,
                     "%" PRIu32 "x%" PRIu32 " heaps of %" PRIu64
                     " bytes do not fit in the address space: "
                     "lower SHMEM_SYMMETRIC_SIZE or use fewer PEs",
                     header->rows, header->cols, heap_bytes);
}

static uint64_t reserve(uint64_t *end, uint64_t bytes)
{
    const uint64_t at = *end;
    *end = align_region(at + bytes);
    return at;
}

static bool lay_out(struct sim_header *header, const struct sim_plan *plan,
                    char error[SIM_ERROR_BYTES])
{
    const uint32_t allowed = sim_cpus_allowed(), quota = sim_cpus_quota();
    const bool exact = plan->map == SIM_MAP_EXACT;
    *header =
        (struct sim_header){.magic = SIM_MAGIC,
                            .version = SIM_VERSION,
                            .map = plan->map,
                            .rows = plan->rows,
                            .cols = plan->cols,
                            .col_bits = exact ? SIM_CHIP_COL_BITS : size_bits_for(plan->cols),
                            .window_bits = SIM_CHIP_WINDOW_BITS,
                            .cpus = (uint32_t)size_min(allowed, quota),
                            .time_shared = quota < allowed,
                            .thread_records = exact ? SIM_EXACT_THREAD_RECORDS : SIM_THREAD_RECORDS,
                            .creator = getpid()};
    uint64_t end = align_region(sizeof *header);
    header->assignments_at = reserve(&end, slot_count(header) * sizeof(struct sim_assignment));
    header->common_at = reserve(&end, sizeof(struct sim_common));
    header->cores_at = reserve(&end, slot_count(header) * sizeof(struct sim_core));
    header->control_blocks_at =
        reserve(&end, slot_count(header) * sizeof(struct sim_control_block));
    header->thread_records_at = reserve(&end, slot_count(header) * header->thread_records *
                                                  sizeof(struct sim_thread_record));
    header->barrier_pool_at = reserve(&end, SIM_BARRIERS * sizeof(struct sim_barrier));
    header->bounce_buffers_at =
        reserve(&end, exact ? 0 : SIM_BOUNCE_BUFFERS * sizeof(struct sim_bounce_buffer));
    header->control_bytes = end;
    for (size_t area = 0; area < SIM_AREAS; area++)
        header->areas[area] =
            (struct sim_area){reserve(&end, plan->area_bytes[area]), plan->area_bytes[area]};
    header->windows_at = end;
    return exact || plan_windows(header, plan->heap_bytes, 0, error);
}

int sim_descriptor_lift(int fd)
{
    if (fd < 0 || fd > STDERR_FILENO)
        return fd;
    const int lifted = fcntl(fd, F_DUPFD_CLOEXEC, STDERR_FILENO + 1);
    close(fd);
    return lifted;
}

bool sim_descriptor_is_segment(int fd)
{
    uint64_t magic = 0;
    return pread(fd, &magic, sizeof magic, 0) == sizeof magic && magic == SIM_MAGIC;
}

/* A file in a small /dev/shm can be sized and mapped, but touching too much of it is a SIGBUS. */
static int open_memory(uint64_t bytes)
{
    struct statvfs room;
    if (statvfs("/dev/shm", &room) == 0 && (uint64_t)room.f_bavail * room.f_frsize >= bytes) {
        char name[SIM_NAME_BYTES];
        snprintf(name, sizeof name, "/epimesh-%d", (int)getpid());
        const int fd = shm_open(name, O_RDWR | O_CREAT | O_EXCL, 0600);
        if (fd >= 0) {
            shm_unlink(name);
            return fd;
        }
    }
    return memfd_create("epimesh", MFD_CLOEXEC);
}

static bool resize(int fd, uint64_t bytes, char error[SIM_ERROR_BYTES])
{
    /* Past the limit, ftruncate kills the caller. */
    struct rlimit limit;
    const bool limited = getrlimit(RLIMIT_FSIZE, &limit) == 0 && limit.rlim_cur < bytes;
    if (!limited && ftruncate(fd, (off_t)bytes) == 0)
        return true;
    return sim_error(error, "cannot make %" PRIu64 " MiB of sparse shared memory: %s", bytes >> 20,
                     limited ? "raise the file size limit (ulimit -f) or lower SHMEM_SYMMETRIC_SIZE"
                             : strerror(errno));
}

static uint64_t checksum_of(const struct sim_header *header)
{
    return sim_hash(0, header, offsetof(struct sim_header, checksum));
}

/* Changes this process's copy, which is read-only at other times. */
static void keep_header(const struct sim_segment *segment, const struct sim_header *header)
{
    void *const copy = (void *)segment->header;
    mprotect(copy, REGION_ALIGNMENT, PROT_READ | PROT_WRITE);
    memcpy(copy, header, sizeof *header);
    mprotect(copy, REGION_ALIGNMENT, PROT_READ);
}

static bool map_control(struct sim_segment *segment, int fd, const struct sim_header *header,
                        char error[SIM_ERROR_BYTES])
{
    const size_t bytes = (size_t)header->control_bytes;
    uint8_t *const base = sim_mapping_open(fd, 0, bytes, 0);
    if (!base || mmap(base, REGION_ALIGNMENT, PROT_READ, MAP_PRIVATE | MAP_ANONYMOUS | MAP_FIXED,
                      -1, 0) == MAP_FAILED)
        return sim_error(error, "cannot map %zu MiB of shared memory: %s (see ulimit -v)",
                         bytes >> 20, strerror(errno));
    *segment = (struct sim_segment){.fd = fd,
                                    .header = (void *)base,
                                    .assignments = (void *)(base + header->assignments_at),
                                    .common = (void *)(base + header->common_at),
                                    .cores = (void *)(base + header->cores_at),
                                    .control_blocks = (void *)(base + header->control_blocks_at),
                                    .thread_records = (void *)(base + header->thread_records_at),
                                    .barrier_pool = (void *)(base + header->barrier_pool_at),
                                    .bounce_buffers = (void *)(base + header->bounce_buffers_at)};
    keep_header(segment, header);
    return true;
}

static bool write_header(int fd, const struct sim_header *header)
{
    return pwrite(fd, header, sizeof *header, 0) == sizeof *header;
}

void sim_segment_restore_header(const struct sim_segment *segment)
{
    write_header(segment->fd, segment->header); /* its page exists, so this cannot run out */
}

void sim_segment_protect_assignments(const struct sim_segment *segment, bool read_only)
{
    mprotect(segment->assignments,
             (size_t)(segment->header->common_at - segment->header->assignments_at),
             read_only ? PROT_READ : PROT_READ | PROT_WRITE);
}

bool sim_segment_create(struct sim_segment *segment, const struct sim_plan *plan,
                        char error[SIM_ERROR_BYTES])
{
    struct sim_header header;
    if (!lay_out(&header, plan, error))
        return false;
    header.checksum = checksum_of(&header);
    const int fd = sim_descriptor_lift(open_memory(segment_bytes(&header)));
    if (fd < 0)
        return sim_error(error, "cannot create shared memory: %s", strerror(errno));
    if (resize(fd, segment_bytes(&header), error)) {
        if (!write_header(fd, &header))
            sim_error(error, "cannot write to shared memory: %s", strerror(errno));
        else if (map_control(segment, fd, &header, error))
            return true;
    }
    close(fd);
    return false;
}

bool sim_segment_open(struct sim_segment *segment, int fd, char error[SIM_ERROR_BYTES])
{
    struct sim_header header;
    if (pread(fd, &header, sizeof header, 0) != sizeof header || header.magic != SIM_MAGIC)
        return sim_error(error, "descriptor %d is not a mesh's shared memory", fd);
    if (header.version != SIM_VERSION)
        return sim_error(error,
                         "the mesh has layout version %" PRIu32
                         " and this program version %d: rebuild it, "
                         "with the oshcc of the release that runs it",
                         header.version, SIM_VERSION);
    if (header.checksum != checksum_of(&header))
        return sim_error(error, "a program has overwritten the header of the mesh's shared memory");
    fcntl(fd, F_SETFD, FD_CLOEXEC);
    if (!map_control(segment, fd, &header, error))
        return false;
    sim_segment_protect_assignments(segment, true);
    header = sim_segment_settled_header(segment);
    if (memcmp(&header, segment->header, sizeof header) != 0)
        keep_header(segment, &header);
    return true;
}

void sim_segment_close(struct sim_segment *segment)
{
    sim_mapping_close((void *)segment->header, (size_t)segment->header->control_bytes);
    close(segment->fd);
    *segment = (struct sim_segment){.fd = -1};
}

struct sim_header sim_segment_settled_header(const struct sim_segment *segment)
{
    struct sim_header header = *segment->header;
    const struct sim_common *const common = segment->common;
    if (header.map != SIM_MAP_WIDE || sim_load(&common->windows_state) != SIM_WINDOWS_SETTLED)
        return header;
    const uint32_t window_bits = sim_load(&common->window_bits);
    const uint64_t heap_bytes = __atomic_load_n(&common->heap_bytes, __ATOMIC_RELAXED);
    const uint64_t windows_at = __atomic_load_n(&common->windows_at, __ATOMIC_RELAXED);
    if (windows_at - header.windows_at < UINT64_C(2) << ADDRESS_BITS &&
        windows_at == align_region(windows_at) &&
        window_bits <= ADDRESS_BITS - size_bits_for(slot_count(&header)) &&
        heap_bytes - 1 < UINT64_C(1) << window_bits && heap_bytes == align_region(heap_bytes)) {
        header.window_bits = window_bits;
        header.heap_bytes = heap_bytes;
        header.windows_at = windows_at;
    }
    return header;
}

/* Makes room for the windows, from the header's `windows_at`, and tells the other processes. */
static bool publish_windows(const struct sim_segment *segment, struct sim_header *header,
                            uint64_t heap_bytes, uint64_t globals_bytes,
                            char error[SIM_ERROR_BYTES])
{
    if (!plan_windows(header, heap_bytes, globals_bytes, error) ||
        !resize(segment->fd, segment_bytes(header), error))
        return false;
    struct sim_common *const common = segment->common;
    common->window_bits = header->window_bits;
    common->heap_bytes = header->heap_bytes;
    common->windows_at = header->windows_at;
    sim_store(&common->windows_state, SIM_WINDOWS_SETTLED);
    return true;
}

bool sim_segment_replace_windows(const struct sim_segment *segment, uint64_t heap_bytes,
                                 char error[SIM_ERROR_BYTES])
{
    struct sim_header header = *segment->header;
    const uint64_t globals_room = (UINT64_C(1) << header.window_bits) - header.heap_bytes;
    header.windows_at = segment_bytes(&header);
    return publish_windows(segment, &header, heap_bytes, globals_room, error);
}

bool sim_segment_settle_windows(const struct sim_segment *segment, uint64_t heap_bytes,
                                uint64_t globals_bytes, char error[SIM_ERROR_BYTES])
{
    struct sim_common *const common = segment->common;
    struct sim_header header = *segment->header;
    if (sim_replace(&common->windows_state, SIM_WINDOWS_PLANNED, SIM_WINDOWS_CHANGING) &&
        !publish_windows(segment, &header, heap_bytes, globals_bytes, error))
        return false;
    while (sim_load(&common->windows_state) == SIM_WINDOWS_CHANGING)
        sched_yield();
    header = sim_segment_settled_header(segment);
    if (memcmp(&header, segment->header, sizeof header) != 0)
        keep_header(segment, &header);
    return true;
}

bool sim_segment_append_area(const struct sim_segment *segment, enum sim_area_id area,
                             uint64_t bytes, char error[SIM_ERROR_BYTES])
{
    struct sim_header header = *segment->header;
    header.areas[area] = (struct sim_area){segment_bytes(&header), bytes};
    keep_header(segment, &header);
    return resize(segment->fd, header.areas[area].at + bytes, error);
}

void *sim_segment_map_area(const struct sim_segment *segment, enum sim_area_id area)
{
    const struct sim_area place = segment->header->areas[area];
    return sim_mapping_open(segment->fd, place.at, (size_t)place.bytes, 0);
}

struct sim_eventcount *sim_segment_eventcount(const struct sim_segment *segment, uint64_t at)
{
    const struct sim_header *const header = segment->header;
    if (at % _Alignof(struct sim_eventcount) != 0 || at < header->cores_at ||
        at > header->control_bytes - sizeof(struct sim_eventcount))
        return NULL;
    return (struct sim_eventcount *)((uintptr_t)header + (uintptr_t)at);
}

/* Writes only over what is not zero, so that it takes no new memory. */
static void write_zeros(int fd, off_t at, off_t end)
{
    static const uint8_t zeros[4096];
    uint8_t found[sizeof zeros];
    for (; at < end; at += (off_t)sizeof zeros) {
        const off_t data = lseek(fd, at, SEEK_DATA);
        if (data >= end || (data < 0 && errno == ENXIO))
            return;
        at = data > at ? data : at;
        const size_t bytes = end - at < (off_t)sizeof zeros ? (size_t)(end - at) : sizeof zeros;
        const ssize_t got = pread(fd, found, bytes, at);
        if (got <= 0 ||
            (memcmp(found, zeros, (size_t)got) != 0 && pwrite(fd, zeros, (size_t)got, at) != got))
            return;
    }
}

/* Some sandboxes cannot punch holes. */
void sim_segment_clear(const struct sim_segment *segment, uint64_t at, uint64_t bytes)
{
    if (fallocate(segment->fd, FALLOC_FL_PUNCH_HOLE | FALLOC_FL_KEEP_SIZE, (off_t)at,
                  (off_t)bytes) != 0)
        write_zeros(segment->fd, (off_t)at, (off_t)(at + bytes));
}

void sim_window_clear(const struct sim_segment *segment, uint32_t slot)
{
    sim_segment_clear(segment, sim_window_at(segment->header, slot),
                      UINT64_C(1) << segment->header->window_bits);
}

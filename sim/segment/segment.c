#include "sim/segment/segment.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/statvfs.h>
#include <unistd.h>

#include "sim/segment/chip.h"
#include "sim/util/cpus.h"
#include "sim/util/size.h"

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

static bool plan_windows(struct sim_header *header, uint64_t heap_bytes, uint64_t globals_bytes,
                         char error[SIM_ERROR_BYTES])
{
    /* The extra is for the redzones between blocks, so that the whole request can be allocated. */
    header->heap_bytes = align_region(heap_bytes + heap_bytes / 16 + 1);
    header->window_bits = size_bits_for(header->heap_bytes + globals_bytes);
    if (header->window_bits + size_bits_for(slot_count(header)) <= ADDRESS_BITS)
        return true;
    snprintf(error, SIM_ERROR_BYTES,
             "%" PRIu32 "x%" PRIu32 " heaps of %" PRIu64 " bytes do not fit in the address space: "
             "lower SHMEM_SYMMETRIC_SIZE or use fewer PEs",
             header->rows, header->cols, heap_bytes);
    return false;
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
    *header = (struct sim_header){.magic = SIM_MAGIC,
                                  .version = SIM_VERSION,
                                  .map = plan->map,
                                  .rows = plan->rows,
                                  .cols = plan->cols,
                                  .col_bits = exact ? SIM_CHIP_COL_BITS : size_bits_for(plan->cols),
                                  .window_bits = SIM_CHIP_WINDOW_BITS,
                                  .cpus = (uint32_t)size_min(allowed, quota),
                                  .time_shared = quota < allowed};
    uint64_t end = align_region(sizeof *header);
    header->cores_at = reserve(&end, slot_count(header) * sizeof(struct sim_core));
    header->control_blocks_at =
        reserve(&end, slot_count(header) * sizeof(struct sim_control_block));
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
    snprintf(error, SIM_ERROR_BYTES, "cannot make %" PRIu64 " MiB of sparse shared memory: %s",
             bytes >> 20,
             limited ? "raise the file size limit (ulimit -f) or lower SHMEM_SYMMETRIC_SIZE"
                     : strerror(errno));
    return false;
}

static bool map_control(struct sim_segment *segment, int fd, const struct sim_header *header,
                        char error[SIM_ERROR_BYTES])
{
    const size_t bytes = (size_t)header->control_bytes;
    uint8_t *const base = mmap(NULL, bytes, PROT_READ | PROT_WRITE, MAP_SHARED, fd, 0);
    if (base == MAP_FAILED) {
        snprintf(error, SIM_ERROR_BYTES, "cannot map %zu MiB of shared memory: %s (see ulimit -v)",
                 bytes >> 20, strerror(errno));
        return false;
    }
    madvise(base, bytes, MADV_DONTDUMP);
    *segment = (struct sim_segment){.fd = fd,
                                    .header = (void *)base,
                                    .cores = (void *)(base + header->cores_at),
                                    .control_blocks = (void *)(base + header->control_blocks_at),
                                    .barrier_pool = (void *)(base + header->barrier_pool_at),
                                    .bounce_buffers = (void *)(base + header->bounce_buffers_at)};
    return true;
}

bool sim_segment_create(struct sim_segment *segment, const struct sim_plan *plan,
                        char error[SIM_ERROR_BYTES])
{
    struct sim_header header;
    if (!lay_out(&header, plan, error))
        return false;
    const int fd = sim_descriptor_lift(open_memory(segment_bytes(&header)));
    if (fd < 0) {
        snprintf(error, SIM_ERROR_BYTES, "cannot create shared memory: %s", strerror(errno));
        return false;
    }
    if (!resize(fd, segment_bytes(&header), error) || !map_control(segment, fd, &header, error)) {
        close(fd);
        return false;
    }
    *segment->header = header;
    return true;
}

bool sim_segment_open(struct sim_segment *segment, int fd, char error[SIM_ERROR_BYTES])
{
    struct sim_header header;
    if (pread(fd, &header, sizeof header, 0) != sizeof header || header.magic != SIM_MAGIC) {
        snprintf(error, SIM_ERROR_BYTES, "descriptor %d is not a mesh's shared memory", fd);
        return false;
    }
    if (header.version != SIM_VERSION) {
        snprintf(error, SIM_ERROR_BYTES,
                 "the mesh has layout version %" PRIu32 " and this program version %d: use the "
                 "oshcc and oshrun of one release",
                 header.version, SIM_VERSION);
        return false;
    }
    fcntl(fd, F_SETFD, FD_CLOEXEC);
    return map_control(segment, fd, &header, error);
}

void sim_segment_close(struct sim_segment *segment)
{
    munmap(segment->header, (size_t)segment->header->control_bytes);
    close(segment->fd);
    *segment = (struct sim_segment){.fd = -1};
}

bool sim_segment_size_windows(const struct sim_segment *segment, uint64_t heap_bytes,
                              uint64_t globals_bytes, char error[SIM_ERROR_BYTES])
{
    return plan_windows(segment->header, heap_bytes, globals_bytes, error) &&
           resize(segment->fd, segment_bytes(segment->header), error);
}

bool sim_segment_append_area(const struct sim_segment *segment, enum sim_area_id area,
                             uint64_t bytes, char error[SIM_ERROR_BYTES])
{
    const uint64_t at = segment_bytes(segment->header);
    segment->header->areas[area] = (struct sim_area){at, bytes};
    return resize(segment->fd, at + bytes, error);
}

void *sim_segment_map_area(const struct sim_segment *segment, enum sim_area_id area)
{
    const struct sim_area place = segment->header->areas[area];
    void *const base = mmap(NULL, (size_t)place.bytes, PROT_READ | PROT_WRITE,
                            MAP_SHARED | MAP_NORESERVE, segment->fd, (off_t)place.at);
    if (base == MAP_FAILED)
        return NULL;
    madvise(base, (size_t)place.bytes, MADV_DONTDUMP);
    return base;
}

void sim_window_clear(const struct sim_segment *segment, uint32_t slot)
{
    fallocate(segment->fd, FALLOC_FL_PUNCH_HOLE | FALLOC_FL_KEEP_SIZE,
              (off_t)sim_window_at(segment->header, slot),
              (off_t)1 << segment->header->window_bits);
}

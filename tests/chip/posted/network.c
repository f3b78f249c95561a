#include "tests/chip/posted/network.h"

#include <ucontext.h>

#include "tests/expect.h"
#include "tests/random.h"

enum {
    STACK_BYTES = 1 << 16,
    MOST_PACKETS = 4096,
    MOST_STEPS = 2000000,
};

struct packet {
    uint64_t due, data;
    volatile void *global;
    size_t bytes;
    int pe;
};

struct link {
    uint32_t longest_delay;
    uint64_t last_due;
};

struct dma {
    char *to;
    const char *from;
    size_t bytes; /* that are left */
    int pe;
    bool writes;
    uint32_t pace; /* the mean number of steps for each piece */
};

struct pe {
    struct dma dma;
    ucontext_t context;
    char *globals; /* stale while the PE runs */
    bool ended;
    bool idle;   /* it has made no access since it last yielded */
    bool asleep; /* so it waits for its own memory, and needs no turn until a write lands there */
    struct link links[NETWORK_MOST_PES];
};

struct network {
    struct random random;
    void (*program)(void);
    uint64_t now, next_due; /* no packet is due earlier */
    uint32_t slice;         /* the mean number of accesses between switches */
    int running, pe_count;
    size_t packet_count;
    ucontext_t scheduler;
    struct pe pes[NETWORK_MOST_PES];
    struct packet packets[MOST_PACKETS]; /* in the order sent */
    char stacks[NETWORK_MOST_PES][STACK_BYTES];
};

extern char __data_start[], _end[];

static struct network *net; /* the same in every copy of the globals */
static uint32_t lock_word;

int network_my_pe(void)
{
    return net->running;
}

int network_pe_count(void)
{
    return net->pe_count;
}

static size_t globals_bytes(void)
{
    return (uintptr_t)_end - (uintptr_t)__data_start;
}

bool network_holds(const void *address)
{
    return (uintptr_t)address - (uintptr_t)__data_start < globals_bytes();
}

static void *copy_on(int pe, const volatile void *global)
{
    EXPECT(pe >= 0 && pe < net->pe_count && network_holds((const void *)global));
    if (pe == net->running)
        return (void *)global;
    return net->pes[pe].globals + ((uintptr_t)global - (uintptr_t)__data_start);
}

static size_t piece_bytes(const volatile void *global, size_t bytes)
{
    size_t piece = sizeof(uint64_t);
    while (piece > bytes || (uintptr_t)global % piece != 0)
        piece /= 2;
    return piece;
}

static void post(int sender, int pe, volatile void *global, const void *from, size_t bytes)
{
    struct link *link = &net->pes[sender].links[pe];
    const uint64_t due = net->now + random_below(&net->random, link->longest_delay);
    if (due > link->last_due)
        link->last_due = due;
    EXPECT_LE(net->packet_count, MOST_PACKETS - 1);
    struct packet *packet = &net->packets[net->packet_count++];
    *packet = (struct packet){.due = link->last_due, .global = global, .bytes = bytes, .pe = pe};
    memcpy(&packet->data, from, bytes);
    if (packet->due < net->next_due)
        net->next_due = packet->due;
}

/* The PE's own end may be on its stack, of which there is only one copy. */
static void *own_end(int pe, const void *address)
{
    return network_holds(address) ? copy_on(pe, address) : (void *)address;
}

static void advance_dma(int owner)
{
    struct dma *dma = &net->pes[owner].dma;
    if (dma->bytes == 0 || random_below(&net->random, dma->pace) != 0)
        return;
    const size_t piece = piece_bytes(dma->to, dma->bytes);
    if (dma->writes)
        post(owner, dma->pe, dma->to, own_end(owner, dma->from), piece);
    else
        memcpy(own_end(owner, dma->to), copy_on(dma->pe, dma->from), piece);
    dma->to += piece;
    dma->from += piece;
    dma->bytes -= piece;
}

static void tick(void)
{
    EXPECT_LE(++net->now, MOST_STEPS);
    for (int pe = 0; pe < net->pe_count; pe++)
        advance_dma(pe);
    if (net->now < net->next_due)
        return;
    net->next_due = UINT64_MAX;
    size_t kept = 0;
    for (const struct packet *packet = net->packets; packet < net->packets + net->packet_count;
         packet++) {
        if (packet->due <= net->now) {
            memcpy(copy_on(packet->pe, packet->global), &packet->data, packet->bytes);
            net->pes[packet->pe].asleep = false;
        } else {
            net->packets[kept++] = *packet;
            net->next_due = packet->due < net->next_due ? packet->due : net->next_due;
        }
    }
    net->packet_count = kept;
}

void network_yield(void)
{
    struct pe *pe = &net->pes[net->running];
    pe->asleep = pe->idle;
    pe->idle = true;
    swapcontext(&pe->context, &net->scheduler);
}

static void step(void)
{
    struct pe *pe = &net->pes[net->running];
    pe->idle = false;
    if (random_below(&net->random, net->slice) == 0)
        swapcontext(&pe->context, &net->scheduler);
    else
        tick();
}

void network_write(int pe, volatile void *global, const void *from, size_t bytes)
{
    for (size_t done = 0, piece; done < bytes; done += piece) {
        volatile char *to = (volatile char *)global + done;
        piece = piece_bytes(to, bytes - done);
        if (pe == net->running)
            memmove(copy_on(pe, to), (const char *)from + done, piece);
        else
            post(net->running, pe, to, (const char *)from + done, piece);
        step();
    }
}

void network_read(int pe, void *to, const void *global, size_t bytes)
{
    for (size_t done = 0, piece; done < bytes; done += piece) {
        const char *from = (const char *)global + done;
        piece = piece_bytes(from, bytes - done);
        step();
        memmove((char *)to + done, copy_on(pe, from), piece);
    }
}

bool network_start_dma(int pe, bool writes, void *to, const void *from, size_t bytes)
{
    struct dma *dma = &net->pes[net->running].dma;
    if (dma->bytes > 0 || pe == net->running)
        return false;
    *dma = (struct dma){to, from, bytes, pe, writes, 1U << random_below(&net->random, 8)};
    return true;
}

void network_await_dma(void)
{
    while (net->pes[net->running].dma.bytes > 0)
        step();
}

bool network_testset(int pe)
{
    step();
    uint32_t *word = copy_on(pe, &lock_word);
    if (*word != 0)
        return false;
    *word = 1;
    return true;
}

void network_release(int pe)
{
    network_write(pe, &lock_word, &(uint32_t){0}, sizeof lock_word);
}

static void run_pe(void)
{
    net->program();
    net->pes[net->running].ended = true;
}

static char *saved_globals(void)
{
    char *copy = malloc(globals_bytes());
    EXPECT(copy != NULL);
    return memcpy(copy, __data_start, globals_bytes());
}

/* Most links are quick and a few are very slow, so that news can outrun the data. */
static void create_pe(int number)
{
    static const uint32_t delays[] = {1, 4, 4, 30, 30, 300};
    struct pe *pe = &net->pes[number];
    *pe = (struct pe){.globals = saved_globals()};
    for (int to = 0; to < net->pe_count; to++)
        pe->links[to].longest_delay =
            delays[random_below(&net->random, sizeof delays / sizeof *delays)];
    EXPECT_EQ(getcontext(&pe->context), 0);
    pe->context.uc_stack = (stack_t){.ss_sp = net->stacks[number], .ss_size = STACK_BYTES};
    pe->context.uc_link = &net->scheduler;
    makecontext(&pe->context, run_pe, 0);
}

/* Returns whether the PE ended in this turn. */
static bool give_turn(int number)
{
    struct pe *pe = &net->pes[number];
    net->running = -1;
    tick();
    if (pe->ended || pe->asleep)
        return false;
    net->running = number;
    memcpy(__data_start, pe->globals, globals_bytes());
    swapcontext(&net->scheduler, &pe->context);
    memcpy(pe->globals, __data_start, globals_bytes());
    return pe->ended;
}

void network_run(void (*program)(void), int pes, uint64_t seed)
{
    if (!net)
        net = malloc(sizeof *net);
    EXPECT(net != NULL && pes <= NETWORK_MOST_PES);
    net->random.state = seed;
    net->program = program;
    net->now = net->packet_count = 0;
    net->slice = 2U << random_below(&net->random, 7);
    net->pe_count = pes;

    char *original = saved_globals();
    for (int pe = 0; pe < pes; pe++)
        create_pe(pe);
    for (int left = pes; left > 0;)
        left -= give_turn((int)random_below(&net->random, (uint32_t)pes));
    for (int pe = 0; pe < pes; pe++)
        free(net->pes[pe].globals);
    memcpy(__data_start, original, globals_bytes());
    free(original);
}

/* e-lib's ids, copies, mutexes, sections and timers. */
#include "tests/clock.h"
#include "tests/exact/core.h"

static int in_bank1[2] SECTION(".data_bank1") = {11, 12};
static int in_bank3 SECTION(".data_bank3") = 31;
static int in_bank0 SECTION(".data_bank0") = 1;
static volatile unsigned in_dram[64] SECTION("shared_dram") = {[63] = 7};

SECTION(".text_bank2") static int doubled(int value)
{
    return 2 * value;
}

static void ids(void)
{
    const unsigned row = e_group_config.core_row, col = e_group_config.core_col;
    unsigned found_row, found_col;
    EXPECT_EQ(e_group_config.group_id, 0x808);
    EXPECT_EQ(e_group_config.group_row, 32);
    EXPECT_EQ(e_emem_config.base, 0x8e000000);
    EXPECT_EQ(e_get_coreid(), 0x808 + 64 * row + col);
    EXPECT_EQ(e_reg_read(E_REG_COREID), e_get_coreid());
    EXPECT_EQ(e_coreid_from_coords(row, col), e_get_coreid());
    e_coords_from_coreid(e_get_coreid(), &found_row, &found_col);
    EXPECT(found_row == row && found_col == col);
    EXPECT_EQ((uintptr_t)e_get_global_address(1, 2, (void *)0x6000), 0x84a06000);
    EXPECT_EQ((uintptr_t)e_get_global_address(E_SELF, E_SELF, NULL), e_get_coreid() << 20);
    EXPECT_EQ((uintptr_t)e_get_global_address(1, 2, (void *)0x8e000004), 0x8e000004);
    EXPECT(e_is_on_core(&row) && e_is_on_core(on_core(my_number(), &row)) && e_is_on_core("text"));
    EXPECT(!e_is_on_core((void *)in_dram));
    EXPECT_EQ(e_is_on_core(on_core(my_number() + 1, &row)), core_count() == 1);
    EXPECT(memcmp(on_core(my_number(), (void *)0x28), &e_group_config, sizeof e_group_config) == 0);
}

static void neighbours(void)
{
    const unsigned rows = e_group_config.group_rows, cols = e_group_config.group_cols;
    const unsigned my_row = e_group_config.core_row, my_col = e_group_config.core_col;
    unsigned row, col;
    e_neighbor_id(E_NEXT_CORE, E_ROW_WRAP, &row, &col);
    EXPECT(row == my_row && col == (my_col + 1) % cols);
    e_neighbor_id(E_PREV_CORE, E_COL_WRAP, &row, &col);
    EXPECT(row == (my_row + rows - 1) % rows && col == my_col);
    e_neighbor_id(E_PREV_CORE, E_GROUP_WRAP, &row, &col);
    EXPECT_EQ(row * cols + col, (my_number() + core_count() - 1) % core_count());
}

static void copies(void)
{
    unsigned row, col, value = my_number(), found;
    unsigned *const literal = (unsigned *)0x5000;
    e_neighbor_id(E_NEXT_CORE, E_GROUP_WRAP, &row, &col);
    EXPECT(e_write(&e_group_config, &value, row, col, literal, 4) == on_core(value + 1, literal));
    e_write(&e_emem_config, &value, 0, 0, (void *)(4 * value), 4);
    meet();
    EXPECT_EQ((*literal + 1) % core_count(), value);
    e_read(&e_group_config, &found, row, col, literal, 4);
    EXPECT_EQ(found, value);
    e_read(&e_emem_config, &found, 0, 0, (void *)(4 * *literal), 4);
    EXPECT_EQ(found, *literal);
    e_read(&e_group_config, &found, row, col, (void *)E_REG_COREID, 4);
    EXPECT_EQ(found, e_coreid_from_coords(row, col));
    e_memseg_t region;
    EXPECT_EQ(e_shm_attach(&region, "absent"), E_ERR);
}

static void sections(void)
{
    EXPECT_EQ((uintptr_t)in_bank1, 0x2000);
    EXPECT_EQ((uintptr_t)&in_bank3, 0x6000);
    EXPECT_EQ((uintptr_t)in_dram, 0x8f000000);
    EXPECT_EQ(*(volatile int *)0x2004, 12);
    EXPECT_EQ(*(int *)on_core(my_number() + 1, &in_bank3), 31);
    EXPECT_EQ(doubled(*(int *)on_core(my_number() + 1, &in_bank0)), 2);
    EXPECT_EQ(in_dram[63], 7);
    meet();
    in_dram[my_number()] = my_number() + 1;
    meet();
    EXPECT_EQ(in_dram[core_count() - 1], core_count());
}

static void mutexes(void)
{
    static e_mutex_t mutex;
    static unsigned counter;
    volatile unsigned *const shared = on_core(0, &counter);
    e_mutex_init(0, 0, &mutex, MUTEXATTR_NULL);
    for (int i = 0; i < 200; i++) {
        e_mutex_lock(0, 0, &mutex);
        *shared = *shared + 1;
        e_mutex_unlock(0, 0, &mutex);
    }
    meet();
    EXPECT_EQ(*shared, 200 * core_count());
    if (my_number() == 0)
        EXPECT_EQ(e_mutex_trylock(0, 0, &mutex), 0);
    meet();
    EXPECT_EQ(e_mutex_trylock(0, 0, &mutex), 0x808);
}

static void spinning(void)
{
    static volatile unsigned token;
    for (unsigned lap = 1; lap <= 3; lap++) {
        while (token < lap - (my_number() == 0))
            continue;
        *(volatile unsigned *)on_core(my_number() + 1, &token) = lap;
    }
    meet();
    EXPECT_EQ(token, 3);
}

static void timers(void)
{
    EXPECT_EQ(e_ctimer_set(E_CTIMER_0, E_CTIMER_MAX), UINT32_MAX);
    const long long before = nanoseconds(CLOCK_MONOTONIC);
    EXPECT_EQ(e_ctimer_start(E_CTIMER_0, E_CTIMER_CLK), UINT32_MAX);
    e_wait(E_CTIMER_1, 600000);
    const unsigned left = e_ctimer_stop(E_CTIMER_0);
    EXPECT_LE(600000, UINT32_MAX - left);
    if (!getenv("SEEDED")) /* or the timers go by the scheduler's clock */
        EXPECT_LE(UINT32_MAX - left, (nanoseconds(CLOCK_MONOTONIC) - before) * 6 / 10 + 3);
    EXPECT_EQ(e_ctimer_get(E_CTIMER_1), 0);
    e_wait(E_CTIMER_1, 1000);
    EXPECT_EQ(e_ctimer_get(E_CTIMER_0), left);
}

/* Odd cores listen. Each store leaves the bytes beside it alone, and one that none hears is lost.
 */
static void multicast(void)
{
    enum {
        ID = 0xdea, /* in the room that the mirror reserves */
        UNHEARD_ID = 0x800,
        MULTICAST_REGISTER = 0xf0708,
        MULTICAST_MODE = 3 << 12
    };
    static volatile struct message {
        uint8_t sent, own;
        float number;
    } message;
    const bool listens = my_number() % 2;
    message.own = (uint8_t)my_number();
    *(volatile unsigned *)on_core(my_number(), (void *)MULTICAST_REGISTER) = listens ? ID : 0;
    meet();
    if (my_number() == 0) {
        volatile struct message *const all = (void *)((uintptr_t)ID << 20 | (uintptr_t)&message);
        const unsigned config = e_reg_read(E_REG_CONFIG);
        e_reg_write(E_REG_CONFIG, config | MULTICAST_MODE);
        *(volatile uint8_t *)((uintptr_t)UNHEARD_ID << 20 | (uintptr_t)&message.own) = 99;
        all->number = 2.5F;
        all->sent = 1;
        e_reg_write(E_REG_CONFIG, config);
    }
    while (listens && !message.sent)
        continue;
    meet();
    EXPECT_EQ(message.sent, listens);
    EXPECT_EQ(message.number * 2, listens ? 5 : 0);
    EXPECT_EQ(message.own, my_number());
}

int main(int argc, char **argv)
{
    static const struct test_case cases[] = {CASE(ids),      CASE(neighbours), CASE(copies),
                                             CASE(sections), CASE(mutexes),    CASE(spinning),
                                             CASE(timers),   CASE(multicast),  {0}};
    return run_cases(cases, argc > 1 ? argv[1] : NULL);
}

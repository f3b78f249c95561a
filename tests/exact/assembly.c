/* The chip's assembly, in the forms that programs for it use. */
#include "tests/exact/core.h"

#define WAND_INTERRUPT ((e_irq_type_t)8)

enum {

    WAND_FLAG = 1 << 3,
    ROUNDS = 100
};

/* These are in by_hand.S. */
unsigned swap_timer(unsigned value);
void clear_wand_flag(void);

/* Only oshcc knows the names of the chip's registers. */
#ifdef __clang_analyzer__
#define CHIP_NAME(name) "ebx"
#else
#define CHIP_NAME(name) name
#endif

static void moves(void)
{
    register unsigned id __asm__(CHIP_NAME("r0"));
    unsigned value;
    __asm__ volatile("movfs %0, coreid;" : "=r"(id)::);
    EXPECT_EQ(id, e_get_coreid());
    __asm__ volatile("MOVTS IMASK, %0" : : "r"(0x155) : CHIP_NAME("config"), CHIP_NAME("r40"));
    __asm__ volatile("movfs %[out], imask ; a comment" : [out] "=r"(value));
    EXPECT_EQ(value, 0x155);
    EXPECT_EQ(e_reg_read(E_REG_IMASK), 0x155);
    __asm__ volatile("movfs r16, imask\n\t"
                     "and r16, r16, %0 /* a comment */\n\t"
                     "mov r17, #0b10`lsl r17, r17, #(1 << 3)\n\t"
                     "orr r16, r16, r17\n\t"
                     "movts imask, r16"
                     :
                     : "r"(0xf)
                     : CHIP_NAME("r16"), CHIP_NAME("r17"));
    EXPECT_EQ(e_reg_read(E_REG_IMASK), 0x205);
    e_reg_write(E_REG_IMASK, 0x3fe);
}

static volatile unsigned pending;

static void note_pending(void)
{
    __asm__("movfs r0, ipend");
    register unsigned copy __asm__(CHIP_NAME("r0"));
    pending = copy; /* NOLINT(clang-analyzer-core.uninitialized.Assign) */
}

static void named_in_the_text(void)
{
    e_irq_attach(E_USER_INT, note_pending);
    e_irq_mask(E_USER_INT, E_FALSE);
    e_reg_write(E_REG_ILATST, 1 << E_USER_INT);
    EXPECT_EQ(pending, 1 << E_USER_INT);
}

static __attribute__((noinline)) void use_as_scratch(void)
{
    __asm__ volatile("mov r0, #77\n\tmovts ctimer1, r0");
}

/* Other functions keep a variable in r0, and this caller has one in the x86 register for it. */
static void named_elsewhere(void)
{
    register unsigned kept __asm__("ebx") = 5;
    __asm__ volatile("" : "+r"(kept));
    use_as_scratch();
    __asm__ volatile("" : "+r"(kept));
    const unsigned after = kept;
    EXPECT_EQ(after, 5);
    EXPECT_EQ(e_ctimer_get(E_CTIMER_1), 77);
}

static void bits(void)
{
    for (unsigned bit = 0; bit < 32; bit++) {
        unsigned reversed;
        __asm__("bitr %[j], %[i]" : [j] "=r"(reversed) : [i] "r"(1U << bit | 1));
        EXPECT_EQ(reversed, 0x80000000U >> bit | 0x80000000U);
        __asm__("lsr %0, %0, %1" : "+r"(reversed) : "r"(bit));
        __asm__("lsr %0, %0, 1" : "+r"(reversed));
        EXPECT_EQ(reversed, (0x80000000U >> bit | 0x80000000U) >> bit >> 1);
    }
}

static void test_and_set(void)
{
    static volatile unsigned lock, total;
    volatile unsigned *const word = on_core(0, &lock), *const sum = on_core(0, &total);
    for (int round = 0; round < ROUNDS; round++) {
        for (unsigned old = 1; old;) {
            old = 1;
            __asm__ volatile("testset %0, [%1, %2]" : "+r"(old) : "r"(word), "r"(0) : "memory");
        }
        ++*sum;
        *word = 0;
    }
    meet();
    EXPECT_EQ(*sum, ROUNDS * core_count());
}

static void by_hand(void)
{
    e_ctimer_set(E_CTIMER_1, 77);
    EXPECT_EQ(swap_timer(0x5678), 77);
    EXPECT_EQ(e_ctimer_get(E_CTIMER_1), 0x12345678);
}

static volatile int rounds_begun;

static void expect_all_have_begun(int round)
{
    for (unsigned core = 0; core < core_count(); core++)
        EXPECT(*(volatile int *)on_core(core, &rounds_begun) >= round);
}

static void wand(void)
{
    e_irq_attach(WAND_INTERRUPT, clear_wand_flag);
    e_irq_mask(WAND_INTERRUPT, E_FALSE);
    for (int round = 1; round <= ROUNDS; round++) {
        rounds_begun = round;
        if (round % 3 == 0) {
            __asm__ volatile("gid\n\twand\n\t.balignw 8,0x01a2\n\tgie\n\tidle" ::: "memory");
        } else if (round % 3 == 1) {
            __asm__ volatile("wand");
            __asm__ volatile("idle");
        } else {
            __asm__ volatile("WAND");
            while (e_reg_read(E_REG_STATUS) & WAND_FLAG)
                continue;
        }
        EXPECT_EQ(e_reg_read(E_REG_STATUS) & WAND_FLAG, 0);
        expect_all_have_begun(round);
    }
}

static void await_halt(unsigned core)
{
    while (!(*(volatile unsigned *)on_core(core, (void *)E_REG_DEBUGSTATUS) & 1))
        continue;
}

static void resume(unsigned core)
{
    *(volatile unsigned *)on_core(core, (void *)E_REG_DEBUGCMD) = 0;
}

static void traps(void)
{
    static volatile int frame;
    for (int next = 1; next <= 3; next++) {
        if (my_number() == 1) {
            frame = next;
            __asm__ volatile("trap #4");
        } else if (my_number() == 0) {
            await_halt(1);
            EXPECT_EQ(*(volatile int *)on_core(1, &frame), next);
            resume(1);
        }
    }
}

/* It halts core 1, which asks for that, and not core 0. */
static void breakpoint(void)
{
    static volatile int released;
    e_reg_write(E_REG_CONFIG, my_number() == 1 ? 1 << 23 : 0);
    meet();
    if (my_number() == 0) {
        __asm__ volatile("MBKPT");
        await_halt(1);
        *(volatile int *)on_core(1, &released) = 1;
        resume(1);
    }
    while (my_number() == 1 && !released)
        continue;
}

static void pipeline_event(void)
{
    e_ctimer_set(E_CTIMER_0, 1000);
    for (int again = 0; again < 2; again++)
        e_ctimer_start(E_CTIMER_0, E_CTIMER_FPU_INST);
    e_wait(E_CTIMER_1, 10000);
    EXPECT_EQ(e_ctimer_stop(E_CTIMER_0), 1000);
}

int main(int argc, char **argv)
{
    static const struct test_case clean[] = {CASE(moves),
                                             CASE(named_in_the_text),
                                             CASE(bits),
                                             CASE(test_and_set),
                                             CASE(by_hand),
                                             CASE(wand),
                                             CASE(traps),
                                             CASE(breakpoint),
                                             CASE(named_elsewhere),
                                             {0}};
    static const struct test_case warning[] = {CASE(wand), CASE(pipeline_event), {0}};
    return run_cases(argc > 1 ? warning : clean, argv[1]);
}

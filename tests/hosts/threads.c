/* A COPRTHR host. */
#include <coprthr_cc.h>
#include <coprthr_thread.h>
#include <errno.h>

#include "tests/expect.h"
#include "tests/hosts/kernel.h"

int main(void)
{
    const int dd = coprthr_dopen(COPRTHR_DEVICE_E32, COPRTHR_O_THREAD);
    EXPECT(dd >= 0);
    coprthr_program_t program = coprthr_cc_read_bin("./kernel.e32", 0);
    coprthr_sym_t function = coprthr_getsym(program, "scale");
    int32_t numbers[16];
    for (int i = 0; i < 16; i++)
        numbers[i] = i;
    coprthr_mem_t shared = coprthr_dmalloc(dd, sizeof numbers, 0);
    coprthr_mem_t block = coprthr_dmalloc(dd, sizeof(struct arguments), 0);
    EXPECT(coprthr_dwrite(dd, shared, 0, numbers, sizeof numbers, COPRTHR_E_WAIT) != NULL);
    struct arguments *arguments = coprthr_memptr(block, 0);
    *arguments = (struct arguments){.numbers = coprthr_memptr(shared, 0), .factor = 3};

    coprthr_attr_t attr;
    coprthr_td_t thread;
    void *status = &attr;
    EXPECT_EQ(coprthr_attr_init(&attr), 0);
    EXPECT_EQ(coprthr_attr_setdetachstate(&attr, COPRTHR_CREATE_JOINABLE), 0);
    EXPECT_EQ(coprthr_attr_setdevice(&attr, dd), 0);
    EXPECT_EQ(coprthr_ncreate(16, &thread, &attr, function, &block), 0);
    EXPECT(coprthr_join(thread, &status) == 0 && status == NULL);
    EXPECT(coprthr_dread(dd, shared, 0, numbers, sizeof numbers, COPRTHR_E_WAIT) != NULL);
    EXPECT(numbers[0] == 45 && numbers[15] == 42);

    const struct arguments negate = {.numbers = arguments->numbers, .factor = -1};
    EXPECT_EQ(coprthr_mpiexec(dd, 6, function, &negate, sizeof negate, 0), 0);
    EXPECT(arguments->numbers[0] == -12 && arguments->numbers[6] == 15);

    EXPECT_EQ(coprthr_dexec(dd, 4, coprthr_getsym(program, "crash"), NULL, 0), 0);
    EXPECT_EQ(coprthr_dwait(dd), ECANCELED);
    EXPECT_EQ(coprthr_ncreate(17, &thread, &attr, function, &block), EINVAL);
    EXPECT(!coprthr_getsym(program, "absent") && !coprthr_cc_read_bin("absent.e32", 0));
    EXPECT(!coprthr_dread(dd, shared, 4, numbers, sizeof numbers, COPRTHR_E_WAIT));
    EXPECT(!coprthr_dmalloc(dd, 33 << 20, 0));
    for (int round = 0; round < 3; round++) {
        coprthr_mem_t large = coprthr_dmalloc(dd, 30 << 20, 0);
        EXPECT(large != NULL);
        coprthr_dfree(dd, large);
    }
    EXPECT_EQ(coprthr_attr_destroy(&attr), 0);
    coprthr_dfree(dd, block);
    coprthr_dfree(dd, shared);
    EXPECT_EQ(coprthr_dclose(dd), 0);
    EXPECT_EQ(coprthr_dclose(dd), EBADF);
    return 0;
}

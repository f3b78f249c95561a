/* e-hal and e-loader, a scenario at a time. */
#include <epiphany-hal-api-local.h>
#include <errno.h>
#include <sys/wait.h>
#include <unistd.h>

#include "tests/hosts/host.h"
#include "tests/named_cases.h"

static e_epiphany_t dev;

/* The library's own names are no concern of a program's. */
int host_format, sim_chip_name;

NAMED_CASE(platform)
{
    e_platform_t info;
    EXPECT_EQ(e_get_platform_info(&info), E_OK);
    EXPECT_EQ(info.type, E_PARALLELLA1601);
    EXPECT_STR_EQ(info.version, "PARALLELLA1601");
    EXPECT(info.row == 32 && info.col == 8 && info.rows == 4 && info.cols == 4);
    EXPECT(info.num_chips == 1 && info.num_emems == 1);
    EXPECT_EQ(e_set_host_verbosity(H_D1), H_D0);
    EXPECT_EQ(e_set_loader_verbosity(L_D0), L_D0);
    EXPECT_EQ(e_set_host_verbosity(H_D0), H_D0);
    EXPECT(e_is_addr_on_chip((void *)0x8cb00000) && !e_is_addr_on_chip((void *)0x80c00000));
    EXPECT(e_is_addr_in_emem(0x8fffffff) && !e_is_addr_in_emem(0x8dffffff));
    EXPECT_EQ(e_reset_chip(), E_OK);
    EXPECT(wait(NULL) < 0 && errno == ECHILD);
}

NAMED_CASE(workgroups)
{
    e_epiphany_t part;
    unsigned row = 0;
    unsigned col = 0;
    EXPECT_EQ(e_open(&part, 1, 1, 2, 3), E_OK);
    EXPECT(part.base_coreid == 0x849 && part.num_cores == 6 && part.core[1][2].id == 0x88b);
    EXPECT(e_is_addr_on_group(&part, (void *)0x88b00000));
    EXPECT(!e_is_addr_on_group(&part, (void *)0x80800000));
    e_get_coords_from_num(&part, 5, &row, &col);
    EXPECT(row == 1 && col == 2 && e_get_num_from_coords(&part, 1, 2) == 5);
    EXPECT_EQ(ee_get_num_from_id(&part, ee_get_id_from_num(&part, 4)), 4);
    start_all(&part, TASK_SUM);
    for (unsigned core = 0; core < part.num_cores; core++) {
        const struct order order = answer(&part, core);
        EXPECT_EQ(order.id, ee_get_id_from_num(&part, core));
        EXPECT(order.group_id == 0x849 && order.rows == 2 && order.cols == 3);
        EXPECT(order.row == core / 3 && order.col == core % 3);
        EXPECT_EQ(order.result, 15);
    }
    EXPECT_EQ(e_close(&part), E_OK);
    EXPECT_EQ(look(&dev, 5).id, 0x849);
    EXPECT_EQ(look(&dev, 0).id, 0);
}

NAMED_CASE(programs)
{
    EXPECT_EQ(e_load_group(CORE_PROGRAM, &dev, 1, 0, 1, 2, E_TRUE), E_OK);
    EXPECT_EQ(e_load("other.elf", &dev, 3, 3, E_FALSE), E_OK);
    EXPECT(answer(&dev, 4).flavour == 1 && answer(&dev, 5).flavour == 1);
    EXPECT_EQ(look(&dev, 15).flavour, 0);
    give(&dev, 15, TASK_ANSWER, 41);
    EXPECT_EQ(e_start(&dev, 3, 3), E_OK);
    await_exit(&dev, 15);
    EXPECT(look(&dev, 15).flavour == 2 && look(&dev, 15).result == 42);
    EXPECT_EQ(((struct order *)((char *)dev.core[3][3].mems.base + ORDER_AT))->result, 42);
    EXPECT_EQ(ee_read_word(&dev, 3, 3, (e_off_t)look(&dev, 15).runs_address), 101);
    EXPECT_EQ(e_start(&dev, 0, 0), E_OK); /* nothing is loaded there */
}

NAMED_CASE(reload)
{
    for (int round = 0; round < 3; round++) {
        load_all(&dev, TASK_SUM);
        EXPECT_EQ(ee_read_word(&dev, 2, 2, 0x7ffc), 0);
        EXPECT_EQ(ee_write_word(&dev, 2, 2, 0x7ffc, 5), 4);
        EXPECT_EQ(e_reset_group(&dev), E_OK);
        EXPECT_EQ(e_start_group(&dev), E_OK);
        EXPECT(answer(&dev, 15).result == 120 && look(&dev, 15).runs == 101);
        EXPECT_EQ(ee_read_word(&dev, 2, 2, 0x7ffc), 5);
    }
}

/* Returns what a load leaves of a word that was written before it. */
static int32_t write_and_load(const char *program)
{
    EXPECT_EQ(ee_write_word(&dev, 0, 0, 0x7ffc, 5), 4);
    EXPECT_EQ(e_load(program, &dev, 0, 0, E_TRUE), E_OK);
    return ee_read_word(&dev, 0, 0, 0x7ffc);
}

NAMED_CASE(early_writes)
{
    const int core_row_at = 0x44;
    EXPECT_EQ(ee_write_word(&dev, 0, 0, core_row_at, 5), 4);
    EXPECT_EQ(write_and_load("core.srec"), 5);
    EXPECT_EQ(ee_read_word(&dev, 0, 0, core_row_at), 0);
    EXPECT_EQ(write_and_load("core.srec"), 0); /* that one was for the earlier program */
    EXPECT_EQ(e_reset_core(&dev, 0, 0), E_OK);
    EXPECT_EQ(write_and_load("core.srec"), 5);
    EXPECT_EQ(e_reset_core(&dev, 0, 0), E_OK);
    EXPECT_EQ(write_and_load(CORE_PROGRAM), 0);
    EXPECT_EQ(e_reset_core(&dev, 0, 0), E_OK);
    EXPECT_EQ(ee_write_word(&dev, 0, 0, 0x7ffc, 5), 4);
    EXPECT_EQ(e_start(&dev, 0, 0), E_OK);
    EXPECT_EQ(e_load("core.srec", &dev, 0, 0, E_FALSE), E_OK);
    EXPECT_EQ(ee_read_word(&dev, 0, 0, 0x7ffc), 0);
}

NAMED_CASE(rerun)
{
    start_all(&dev, TASK_SUM);
    for (uint32_t run = 1; run <= 3; run++) {
        for (unsigned core = 0; core < dev.num_cores; core++)
            EXPECT(answer(&dev, core).runs == 100 + run && look(&dev, core).result == 120);
        EXPECT_EQ(run == 1 ? e_reset_system() : e_reset_group(&dev), E_OK);
        for (unsigned core = 0; core < dev.num_cores; core++) {
            give(&dev, core, TASK_SUM, core);
            EXPECT_EQ(e_start(&dev, core / 4, core % 4), E_OK);
        }
    }
}

/* With no reset between, an idle core starts again, and one that has left main does not. */
NAMED_CASE(restart)
{
    EXPECT_EQ(e_load_group(CORE_PROGRAM, &dev, 0, 0, 1, 2, E_FALSE), E_OK);
    EXPECT_EQ(e_start(&dev, 0, 1), E_OK);
    await_exit(&dev, 1);
    for (uint32_t run = 1; run <= 4; run++) {
        give(&dev, 0, TASK_IDLE, run);
        EXPECT_EQ(e_start_group(&dev), E_OK);
        EXPECT_EQ(answer(&dev, 0).result, run + 1);
        EXPECT_EQ(look(&dev, 0).runs, 100 + run);
    }
    EXPECT_EQ(look(&dev, 1).runs, 101);
}

static bool counts(void)
{
    const uint32_t before = look(&dev, 0).result;
    usleep(20000);
    return look(&dev, 0).result != before;
}

NAMED_CASE(halt)
{
    EXPECT_EQ(e_load(CORE_PROGRAM, &dev, 0, 0, E_FALSE), E_OK);
    give(&dev, 0, TASK_SPIN, 0);
    EXPECT_EQ(ee_write_reg(&dev, 0, 0, E_REG_ILATST, 1 << E_SYNC), 4);
    while (!counts())
        continue;
    EXPECT_EQ(e_halt(&dev, 0, 0), E_OK);
    EXPECT(!counts() && ee_read_reg(&dev, 0, 0, E_REG_DEBUGSTATUS) == 1);
    EXPECT_EQ(e_resume(&dev, 0, 0), E_OK);
    while (!counts())
        continue;
    EXPECT_EQ(ee_write_reg(&dev, 0, 0, E_REG_DEBUGCMD, 1), 4);
    EXPECT_EQ(ee_reset_core(&dev, 0, 0), E_OK);
    EXPECT_EQ(e_resume(&dev, 0, 0), E_OK);
    EXPECT(!counts() && look(&dev, 0).result != 0);
    EXPECT_EQ(ee_read_reg(&dev, 1, 2, E_REG_COREID), 0x84a);
}

NAMED_CASE(traps)
{
    start_all(&dev, TASK_TRAP);
    for (uint32_t frame = 1; frame <= 20; frame++) {
        while (look(&dev, 6).result < frame)
            continue;
        EXPECT_EQ(look(&dev, 6).result, frame);
        EXPECT_EQ(e_resume(&dev, 1, 2), E_OK);
    }
    while (ee_read_reg(&dev, 0, 0, E_REG_DEBUGSTATUS) != 1)
        continue;
    EXPECT_EQ(look(&dev, 0).result, 1);
}

NAMED_CASE(signals)
{
    start_all(&dev, TASK_SIGNAL);
    answer(&dev, 6);
    for (uint32_t count = 1; count <= 3; count++) {
        EXPECT_EQ(e_signal(&dev, 1, 2), E_OK);
        while (look(&dev, 6).result != count)
            continue;
    }
    EXPECT_EQ(answer(&dev, 7).result, 0);
}

NAMED_CASE(waking)
{
    start_all(&dev, TASK_WAIT);
    for (unsigned core = 0; core < dev.num_cores; core++) {
        while (!look(&dev, core).runs_address)
            continue;
        ee_write_word(&dev, core / 4, core % 4, (e_off_t)look(&dev, core).runs_address, 7);
    }
    answer(&dev, 0);
    start_all(&dev, TASK_EXIT_ALL);
    for (unsigned core = 0; core < dev.num_cores; core++)
        await_exit(&dev, core);
}

NAMED_CASE(buffers)
{
    e_mem_t all;
    e_mem_t part;
    uint32_t word = 0;
    EXPECT_EQ(e_alloc(&all, 0, 32 << 20), E_OK);
    EXPECT_EQ(e_alloc(&part, ORDER_DRAM_OFFSET, 64), E_OK);
    EXPECT_EQ((uint32_t)part.ephy_base, 0x8f800000);
    EXPECT_EQ(ee_mwrite_word(&part, 60, 1000), 4);
    start_all(&dev, TASK_DRAM);
    answer(&dev, 15);
    EXPECT_EQ(ee_mread_word(&all, ORDER_DRAM_OFFSET + 60), 1000 + 0x8cb);
    EXPECT_EQ(((uint32_t *)part.base)[15], 1000 + 0x8cb);
    EXPECT(ee_read_abs(0x8f80003c, &word, 4) == 4 && word == 1000 + 0x8cb);
    EXPECT(ee_write_abs(0x84907000, &word, 4) == 4 &&
           ee_read_word(&dev, 1, 1, 0x7000) == (int)word);
    for (size_t at = 0; at < 9; at++) {
        char text[24] = "";
        EXPECT_EQ(e_write(&all, 9, 9, (e_off_t)at, "at every alignment", 19), 19);
        EXPECT_EQ(e_read(&all, 0, 0, (e_off_t)at, text + 1, 19), 19);
        EXPECT_STR_EQ(text + 1, "at every alignment");
    }
    EXPECT(e_free(&all) == E_OK && e_free(&part) == E_OK);

    EXPECT(e_finalize() == E_OK && e_init(NULL) == E_OK);
    EXPECT_EQ(e_alloc(&part, ORDER_DRAM_OFFSET + 60, 4), E_OK);
    EXPECT_EQ(ee_mread_word(&part, 0), word);
}

NAMED_CASE(regions)
{
    e_mem_t made;
    e_mem_t found;
    EXPECT_EQ(e_shm_attach(&found, "numbers"), E_ERR);
    EXPECT_EQ(e_shm_alloc(&found, "first", 3), E_OK);
    EXPECT_EQ(e_shm_alloc(&made, "numbers", 8), E_OK);
    EXPECT(e_shm_alloc(&found, "numbers", 8) == E_ERR && errno == EEXIST);
    EXPECT(e_shm_alloc(&found, "empty", 0) == E_ERR && errno == EINVAL);
    EXPECT(e_shm_alloc(&found, "huge", 4 << 20) == E_ERR && errno == ENOMEM);
    EXPECT_EQ(ee_mwrite_word(&made, 0, 21), 4);
    EXPECT_EQ(e_load(CORE_PROGRAM, &dev, 0, 0, E_FALSE), E_OK);
    give(&dev, 0, TASK_REGION, 0);
    EXPECT(e_start(&dev, 0, 0) == E_OK && answer(&dev, 0).result == E_OK);
    EXPECT(e_shm_attach(&found, "numbers") == E_OK && ee_mread_word(&found, 0) == 42);
    const e_shmseg_pvt_t *record = &e_shm_get_shmtable()->regions[1];
    EXPECT(record->refcnt == 2 && record->shm_seg.size == 8 && record->shm_seg.offset % 8 == 0);
    EXPECT(e_shm_release("numbers") == E_OK && e_shm_release("numbers") == E_OK);
    EXPECT_EQ(e_shm_release("numbers"), E_ERR);

    for (int round = 0; round < 3; round++)
        EXPECT(e_shm_alloc(&made, "large", 3 << 20) == E_OK && e_shm_release("large") == E_OK);
    for (char name[] = "!"; *name < '!' + MAX_SHM_REGIONS - 1; ++*name)
        EXPECT(e_shm_alloc(&made, name, 4) == E_OK && ee_mread_word(&made, 0) == 0);
    EXPECT(e_shm_alloc(&made, "one more", 4) == E_ERR && errno == ENOMEM);
}

NAMED_CASE(refusals)
{
    e_epiphany_t other;
    e_mem_t buffer;
    uint64_t word = 0;
    EXPECT_EQ(ee_write_word(&dev, 0, 0, 0x7000, 9), 4);
    EXPECT_EQ(e_open(&other, 3, 0, 2, 4), E_ERR);
    EXPECT_EQ(e_start_group(&other), E_ERR);
    EXPECT_EQ(e_read(&dev, 4, 0, 0, &word, 4), E_ERR);
    EXPECT_EQ(e_write(&dev, 0, 0, 0x7ffc, &word, 8), E_ERR);
    EXPECT_EQ(e_read(&dev, 0, 0, E_REG_PC, &word, 4), E_ERR);
    EXPECT_EQ(e_alloc(&buffer, 31 << 20, 2 << 20), E_ERR);
    EXPECT_EQ(e_alloc(&buffer, 0, 16), E_OK);
    EXPECT_EQ(e_read(&buffer, 0, 0, 12, &word, 8), E_ERR);
    EXPECT_EQ(e_free(&buffer), E_OK);
    EXPECT_EQ(e_read(&buffer, 0, 0, 0, &word, 8), E_ERR);
    EXPECT_EQ(e_load_group(CORE_PROGRAM, &dev, 1, 1, 4, 1, E_TRUE), E_ERR);
    static const char *const files[] = {"absent.elf", "text.elf", "epiphany.elf", "wide.elf",
                                        "e64.elf"};
    for (size_t i = 0; i < sizeof files / sizeof *files; i++)
        EXPECT_EQ(e_load(files[i], &dev, 0, 0, E_TRUE), E_ERR);
    EXPECT_EQ(ee_read_word(&dev, 0, 0, 0x7000), 9);
    EXPECT_EQ(e_finalize(), E_OK);
    EXPECT_EQ(e_finalize(), E_ERR);
    EXPECT(e_init("absent.hdf") == E_ERR && e_init("bad.hdf") == E_ERR && e_init(NULL) == E_OK);
}

NAMED_CASE(large_chip)
{
    e_platform_t info;
    EXPECT(e_close(&dev) == E_OK && e_finalize() == E_OK && e_init("e64.hdf") == E_OK);
    EXPECT(e_get_platform_info(&info) == E_OK && info.rows == 8 && info.cols == 8);
    EXPECT(e_open(&dev, 6, 5, 2, 3) == E_OK && dev.type == E_E64G401);
    start_all(&dev, TASK_SUM);
    EXPECT(answer(&dev, 5).result == 15 && look(&dev, 5).id == 0x9cf);
}

int main(int argc, char **argv)
{
    for (const struct named_case *each = named_cases; argc < 2 && each < named_cases_end; each++)
        puts(each->name);
    if (argc < 2)
        return 0;
    EXPECT(find_case(argv[1]) && e_init(NULL) == E_OK && e_reset_system() == E_OK);
    EXPECT_EQ(e_open(&dev, 0, 0, 4, 4), E_OK);
    find_case(argv[1])->run();
    EXPECT(e_close(&dev) == E_OK && e_finalize() == E_OK);
    return 0;
}

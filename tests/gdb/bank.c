/* Variables at fixed addresses, which core.c knows only as externs. */
#include <e-lib.h>

int table[4] SECTION(".data_bank2") = {1, 2, 3, 4};
int in_dram SECTION("shared_dram") = 55;

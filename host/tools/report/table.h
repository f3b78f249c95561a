/* Rows of three texts, where PEs with the same texts share a row. */
#ifndef HOST_TOOLS_REPORT_TABLE_H
#define HOST_TOOLS_REPORT_TABLE_H

#include <stdio.h>

#include "sim/util/pe_list.h"

enum {
    REPORT_TABLE_ROWS = 40,
    REPORT_CELL_BYTES = 320
};

struct report_cells {
    char what[SIM_NAME_BYTES], where[REPORT_CELL_BYTES], why[REPORT_CELL_BYTES];
};

struct report_table {
    size_t variants; /* how many rows may differ only in `why`; the rest share one more */
    size_t count;
    struct report_row {
        struct report_cells cells;
        struct sim_pes pes;
    } rows[REPORT_TABLE_ROWS];
};

/* A set of PEs cannot hold REPORT_HOST, so the empty one stands for the host. */
struct sim_string report_say_pes(const struct sim_pes *pes);

void report_table_add(struct report_table *table, uint32_t pe, const struct report_cells *cells);
void report_table_print(FILE *out, const struct report_table *table);

/* A stream that writes into a cell, cutting what does not fit. */
FILE *report_cell_open(char cell[REPORT_CELL_BYTES]);

#endif

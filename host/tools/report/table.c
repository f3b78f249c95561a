#include "host/tools/report/table.h"

#include <string.h>

#include "host/util/util.h"
#include "sim/util/size.h"

static const char LIKEWISE[] = "likewise, but not all for the same";

FILE *report_cell_open(char cell[REPORT_CELL_BYTES])
{
    memset(cell, 0, REPORT_CELL_BYTES);
    return host_check_memory(fmemopen(cell, REPORT_CELL_BYTES - 1, "w"));
}

static struct report_row *row_for(struct report_table *table, const struct report_cells *cells)
{
    size_t variants = 0;
    for (struct report_row *row = table->rows; row < table->rows + table->count; row++) {
        if (strcmp(row->cells.what, cells->what) != 0 ||
            strcmp(row->cells.where, cells->where) != 0)
            continue;
        if (strcmp(row->cells.why, cells->why) == 0 || ++variants > table->variants)
            return row;
    }
    if (table->count == REPORT_TABLE_ROWS)
        return &table->rows[REPORT_TABLE_ROWS - 1];

    struct report_row *row = &table->rows[table->count++];
    row->cells = *cells;
    if (table->count == REPORT_TABLE_ROWS)
        row->cells = (struct report_cells){.what = "elsewhere"};
    else if (variants == table->variants)
        memcpy(row->cells.why, LIKEWISE, sizeof LIKEWISE);
    return row;
}

struct sim_string report_say_pes(const struct sim_pes *pes)
{
    return sim_pes_count(pes) ? sim_pes_format(pes) : sim_format("the host");
}

void report_table_add(struct report_table *table, uint32_t pe, const struct report_cells *cells)
{
    sim_pes_add(&row_for(table, cells)->pes, pe);
}

void report_table_print(FILE *out, const struct report_table *table)
{
    struct sim_string lists[REPORT_TABLE_ROWS];
    size_t list_width = 0, what_width = 0, where_width = 0;
    for (size_t i = 0; i < table->count; i++) {
        const struct report_cells *cells = &table->rows[i].cells;
        lists[i] = report_say_pes(&table->rows[i].pes);
        list_width = size_max(list_width, strlen(lists[i].text));
        what_width = size_max(what_width, cells->where[0] ? strlen(cells->what) : 0);
        where_width = size_max(where_width, strlen(cells->where));
    }
    for (size_t i = 0; i < table->count; i++) {
        const struct report_cells *cells = &table->rows[i].cells;
        fprintf(out, "  %-*s  %-*s", (int)list_width, lists[i].text,
                cells->where[0] ? (int)what_width : 0, cells->what);
        if (cells->where[0])
            fprintf(out, "  %-*s", cells->why[0] ? (int)where_width : 0, cells->where);
        if (cells->why[0])
            fprintf(out, "  %s", cells->why);
        fputc('\n', out);
    }
}

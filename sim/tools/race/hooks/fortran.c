/* Fortran's output statements, which hand the run-time library the addresses of their items. */
#include "sim/tools/race/hooks/hooks.h"

/* The start of gfortran's array descriptor. */
struct array {
    const char *base;
    size_t offset, element_bytes;
    int version;
    signed char rank, type;
    short attribute;
    ptrdiff_t span;
    struct {
        ptrdiff_t stride, lower, upper;
    } dimensions[];
};

RACE_WRAP(void, _gfortran_transfer_integer_write, void *unit, const void *item, int kind)
{
    race_reads("output", item, (size_t)kind);
    __real__gfortran_transfer_integer_write(unit, item, kind);
}

RACE_WRAP(void, _gfortran_transfer_real_write, void *unit, const void *item, int kind)
{
    race_reads("output", item, (size_t)kind);
    __real__gfortran_transfer_real_write(unit, item, kind);
}

RACE_WRAP(void, _gfortran_transfer_array_write, void *unit, const struct array *array, int kind,
          size_t characters)
{
    /* The leading elements that lie side by side: all of them, unless it is a section. */
    ptrdiff_t count = 1;
    bool packed = true;
    for (int i = 0; i < array->rank && count > 0; i++) {
        const ptrdiff_t extent = array->dimensions[i].upper - array->dimensions[i].lower + 1;
        packed &=
            array->dimensions[i].stride == count && array->span == (ptrdiff_t)array->element_bytes;
        count = extent <= 0 ? 0 : packed ? count * extent : count;
    }
    race_reads("output", array->base, (size_t)count * array->element_bytes);
    __real__gfortran_transfer_array_write(unit, array, kind, characters);
}

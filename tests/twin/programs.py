"""Seeded programs that fill a core's SRAM, and fail if anything in it is overwritten.

Each has one knob, a word in its data that says how far to go towards one limit. It changes nothing
else, so a built program can be set to any value: see `with_knob`.
"""
import random
import struct
from dataclasses import dataclass

MARK = 0x626F6E6B
ANCHOR = 0x5800  # above every program's code and data, and below its stack

COMMON = """
#include <alloca.h>
#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#define APART __attribute__((noinline))
#define KNOB knob[1]
typedef volatile unsigned char byte;
static volatile unsigned knob[2] = {%#x}, one = 1, me, last;
static void require(int holds) { if (!holds) exit(1); }
static APART void fill(byte *at, unsigned bytes, unsigned salt)
{ for (unsigned i = 0; i < bytes; i++) at[i] = salt + i + (i >> 8); }
static APART void check(const byte *at, unsigned bytes, unsigned salt)
{ for (unsigned i = 0; i < bytes; i++) require(at[i] == (unsigned char)(salt + i + (i >> 8))); }
""" % MARK

ELIB = """#include <e_lib.h>
static volatile e_barrier_t arrived[2], *targets[2];
#define START() (me = e_group_config.core_col, last = e_group_config.group_cols - 1, \\
                 e_barrier_init(arrived, targets))
#define BARRIER() e_barrier(arrived, targets)
#define ON_LAST(at) ((byte *)e_get_global_address(0, last, (void *)(at)))
#define STOP()
"""

OPENSHMEM = """#include <shmem.h>
#define START() (shmem_init(), me = shmem_my_pe(), last = shmem_n_pes() - 1)
#define BARRIER() shmem_barrier_all()
#define ON_LAST(at) ((byte *)shmem_ptr((void *)(at), last))
#define STOP() shmem_finalize()
"""

# What the deepest function does: its definitions, and its statements.
LEAVES = {
    "nothing": ("", ""),
    "format": ("", 'static char text[16]; snprintf(text, 16, "%d", 41 + one);'
                   'require(!strcmp(text, "42"));'),
    "real": ("", "require(sqrtf(15.0f + one) > 3.9f && floor(1.5 / one) == 1);"),
    "divide": ("", "require((7ULL << 40) / (one + 6) == 1ULL << 40);"),
    "sort": ("static int order(const void *a, const void *b) { return *(int *)a - *(int *)b; }",
             "static int keys[24]; for (int i = 0; i < 24; i++) keys[i] = (i * 7) % 24;"
             "qsort(keys, 24, sizeof *keys, order); require(keys[23] == 23);"),
    "interrupt": ("static volatile int rang; static void __attribute__((interrupt)) ring(void)"
                  "{ byte own[100]; fill(own, 100, 9); check(own, 100, 9); rang = 1; }",
                  "e_irq_attach(E_TIMER0_INT, ring); e_irq_mask(E_TIMER0_INT, E_FALSE);"
                  "e_irq_global_mask(E_FALSE); e_irq_set(E_SELF, E_SELF, E_TIMER0_INT);"
                  "while (!rang) {}"),
    "sum": ("", "static int part, total; part = 1;"
                "shmem_int_sum_reduce(SHMEM_TEAM_WORLD, &total, &part, 1);"
                "require(total == last + 1);"),
}

# A link of the chain of calls, which takes about {bytes} and calls {next}.
USE = "fill(own, {bytes}, {salt}); {next}(); check(own, {bytes}, {salt});"
LINKS = {
    "frame": "static APART void {name}(void) {{ byte own[{bytes}]; " + USE + " }}",
    "inlined": "static void {name}(void) {{ byte own[{bytes}]; " + USE + " }}",
    "array": "static APART void {name}(void) {{ byte own[{bytes} + one]; " + USE + " }}",
    "alloca": "static APART void {name}(void) {{ byte *own = alloca({bytes} + one); " + USE + " }}",
    "pointer": "static void {name}_to(void) {{ byte own[{bytes}]; " + USE + " }}\n"
               "static void (*volatile {name})(void) = {name}_to;",
    "jump": "static APART void {name}(void) {{ fill(table, 1, 1); {next}(); }}",
    "recursion": "static APART void {name}_by(int left) {{ byte own[{piece}];"
                 " fill(own, {piece}, left); if (left > {piece}) {name}_by(left - {piece});"
                 " else {next}(); check(own, {piece}, left); }}\n"
                 "static void {name}(void) {{ {name}_by({bytes} + one); }}",
    "by value": "struct {name} {{ unsigned char own[{bytes}]; }};\n"
                "static __attribute__((noipa)) void {name}_of(struct {name} copy)"
                " {{ byte *own = copy.own; " + USE + " }}\n"
                "static APART void {name}(void) {{ static struct {name} it; {name}_of(it); }}",
    "variadic": "static APART void {name}_of(int n, ...) {{ byte own[{bytes}]; va_list list;"
                " va_start(list, n); " + USE + " while (n) require(va_arg(list, int) == n--);"
                " va_end(list); }}\n"
                "static APART void {name}(void) {{ {name}_of(6 + one, 7, 6, 5, 4, 3, 2, 1); }}",
}


@dataclass(frozen=True)
class Program:
    limit: str  # that the knob leads to
    cores: int
    flags: list[str]
    source: str


def chain(choose: random.Random, room: int, has_knob: bool) -> list[str]:
    """The functions from `leaf` up to `descend`."""
    count = choose.randint(1, 4)
    styles = choose.choices(list(LINKS), k=count)
    sizes = [str(choose.randint(1, room // count // (3 if style == "recursion" else 1)))
             for style in styles]
    if has_knob:
        place = choose.randint(0, count)
        styles.insert(place, choose.choice(["array", "alloca", "recursion"]))
        sizes.insert(place, "KNOB")
    names = ["leaf", *(f"link{i}" for i in range(len(styles) - 1)), "descend"]
    return [LINKS[style].format(name=names[i + 1], next=names[i], bytes=size, salt=i + 20,
                                piece=choose.randint(16, 90))
            for i, (style, size) in enumerate(zip(styles, sizes))]


def generate(seed: int) -> Program:
    choose = random.Random(seed)
    uses_openshmem = choose.random() < 0.35
    cores = choose.choice([1, 1, 2])
    limit = choose.choice(["stack", "stack", "buffer's start", "malloc",
                           *(["heap"] * 2 if uses_openshmem else ["stack", *["buffer's end"] * 3])])
    leaf = choose.choice([name for name in LEAVES
                          if name != ("interrupt" if uses_openshmem else "sum")])
    parts = [OPENSHMEM if uses_openshmem else ELIB, COMMON,
             f"static byte table[{choose.randint(1, 1500)}];"]
    before, deepest, after = ["fill(table, sizeof table, 1);"], [], ["check(table, sizeof table, 1);"]

    def keep(at: str, size: str, salt: int, only: str = "1") -> None:
        choose.choice([before, deepest]).append(f"if ({only}) fill({at}, {size}, {salt});")
        after.append(f"if ({only}) check({at}, {size}, {salt});")

    if limit.startswith("buffer") or (limit == "stack" and choose.random() < 0.5 and
                                      not uses_openshmem):
        size = "KNOB" if limit != "stack" else str(choose.randint(1, 4000))
        at = f"(byte *){ANCHOR:#x}" + (" - KNOB" if limit == "buffer's start" else "")
        if cores > 1 and choose.random() < 0.7:  # the first core keeps a copy on the last
            before.append(f"if (me == 0) fill({at}, {size}, 2), fill(ON_LAST({at}), {size}, 3);")
            after.append(f"if (me == 0) check({at}, {size}, 2), check(ON_LAST({at}), {size}, 3);")
        else:
            keep(at, size, 2)
    elif choose.random() < 0.4:
        parts.append(f"static byte banked[{choose.randint(1, 3000)}]"
                     f' __attribute__((section(".data_bank3")));')
        keep("banked", "sizeof banked", 4)
    if limit == "malloc" or choose.random() < 0.2:
        sizes = [str(choose.randint(1, 900)) for _ in range(3)]
        if limit == "malloc":
            sizes[-1] = "KNOB + 1"
        parts.append("static byte *volatile block;")
        before += [f"void *volatile first = malloc({sizes[0]}), *volatile second = "
                   f"calloc(1, {sizes[1]}); require(first && second); free(first);",
                   f"require(!!(block = {choose.choice(['malloc(', 'realloc(second, '])}{sizes[2]})));"]
        keep("block", sizes[2], 5)
    if uses_openshmem and limit != "buffer's start":
        size = "KNOB + 1" if limit == "heap" else str(choose.randint(1, 2000))
        parts.append("static byte *volatile symmetric;")
        before.append(f"require(!!(symmetric = shmem_malloc({size})));")
        keep("symmetric", size, 6)

    definitions, statements = LEAVES[leaf]
    all_descend = leaf == "sum" or bool(deepest) or choose.random() < 0.3
    parts += [definitions, f"static APART void leaf(void) {{ {' '.join(deepest)} {statements} }}",
              *chain(choose, 700 if uses_openshmem else 2500, limit == "stack"),
              "int main(void) {", "START();", *before, "BARRIER();",
              "descend();" if all_descend else "if (me == last) descend();",
              "BARRIER();", *after, "BARRIER();", "STOP();", "}"]
    flags = [choose.choice(["-O0", "-O2", "-O2", "-O3"]), "-w", "-lm"]
    return Program(limit, cores, flags, "\n".join(parts) + "\n")


def with_knob(built: bytes, value: int) -> bytes:
    """A program that was built, for either machine, with its knob set."""
    before, after = built.split(struct.pack("<II", MARK, 0))
    return before + struct.pack("<II", MARK, value) + after

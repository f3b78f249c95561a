#include "sim/pe/report.h"

#include <inttypes.h>
#include <signal.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "sim/pe/core_file.h"
#include "sim/pe/debug.h"
#include "sim/pe/exit.h"
#include "sim/pe/self.h"
#include "sim/pe/singleton.h"
#include "sim/pe/stack.h"
#include "sim/util/atomic.h"

static bool has_daemon(void)
{
    return sim_self.daemon_pid && sim_self.control_block && !sim_self.forked;
}

void sim_report(enum sim_finding finding, int status, const char *text)
{
    static uint32_t reported;
    if (!sim_replace(&reported, 0, 1)) {
        for (;;) /* the thread that came first ends the process */
            pause();
    }
    if (!has_daemon()) {
        sim_singleton_print(text, finding);
        return;
    }
    snprintf(sim_self.control_block->report, sizeof sim_self.control_block->report, "%s", text);
    sim_self.control_block->reported = finding < SIM_FINDINGS ? finding + 1 : 0;
    sim_debug_submit_report(status);
}

void sim_end_job(enum sim_finding finding, int status, const char *text)
{
    char whole[SIM_REPORT_BYTES];
    snprintf(whole, sizeof whole, "epimesh: %.*s\n", (int)(sizeof whole - sizeof "epimesh: \n"),
             text);

    sim_flush_streams();
    /* Only under a daemon, which keeps the finding's exit status. */
    const bool leaves_core_file =
        finding < SIM_FINDINGS && has_daemon() && sim_core_file_is_wanted();
    if (leaves_core_file)
        sim_core_file_hold_quit();
    sim_report(finding, status, whole);
    if (leaves_core_file) {
        sim_core_file_await_quit();
        sim_flush_all();
        sim_core_file_die(SIGABRT);
    }
    while (has_daemon())
        pause();
    sim_exit_now(sim_singleton_status(status));
}

void sim_fail(int status, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char text[SIM_REPORT_BYTES];
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    sim_end_job(SIM_FINDINGS, status, text);
}

struct sim_string sim_say_text(const char *text)
{
    struct sim_string safe = sim_format("%s", text);
    for (char *at = safe.text; (at = strpbrk(at, SIM_MARKUP_BOTH));)
        *at = '?';
    return safe;
}

struct sim_string sim_say_pe(int pe)
{
    const struct sim_header *const header = sim_self.segment.header;
    const uint32_t slot = sim_slot_of_pe(header, &sim_self.assignment->workgroup, (uint32_t)pe);
    return sim_format("PE %d (row %u, col %u)", pe, sim_slot_row(header, slot),
                      sim_slot_col(header, slot));
}

static struct sim_string say_callers(int pid, uint64_t stack, const char *whose)
{
    if (!stack)
        return (struct sim_string){""};
    return sim_format(SIM_MARKUP("callers %d %#" PRIx64 " %s"), pid, stack, whose);
}

struct sim_string sim_say_callers(int pe, int pid, uint64_t stack)
{
    return say_callers(pid, stack, sim_format("%d", pe).text);
}

static struct sim_string say_own_callers(const void *site)
{
    return sim_say_callers(sim_self.pe, (int)gettid(), (uintptr_t)sim_stack_capture(site));
}

struct sim_string sim_say_site(const void *site)
{
    return sim_format("%s" SIM_MARKUP("site %d %#" PRIxPTR), say_own_callers(site).text,
                      (int)gettid(), (uintptr_t)site);
}

struct sim_string sim_say_call(int pe, const char *routine, uint64_t site)
{
    const bool is_own = pe == sim_self.pe;
    return sim_format("%s at %s" SIM_MARKUP("site %d %#" PRIx64 " %s"), routine,
                      is_own ? say_own_callers((const void *)(uintptr_t)site).text : "",
                      is_own ? (int)gettid() : sim_core_of(pe)->pid, site, routine);
}

/* "an 8", "an 11000" and "an 18", but "a 110". */
static const char *article_for(size_t number)
{
    while (number >= 1000)
        number /= 1000;
    const bool vowel = number == 11 || number == 18 || sim_format("%zu", number).text[0] == '8';
    return vowel ? "an" : "a";
}

static struct sim_string say_origin(const void *site, const struct sim_stack *stack,
                                    const char *what)
{
    return sim_format("%s" SIM_MARKUP("origin %d %#" PRIxPTR),
                      say_callers((int)gettid(), (uintptr_t)stack, what).text, (int)gettid(),
                      (uintptr_t)site);
}

struct sim_string sim_say_block(const struct sim_block *block)
{
    const struct sim_string what =
        block->name[0] ? sim_format("the %zu-byte block \"" SIM_MARKUP("label %d 0 %s") "\"",
                                    block->bytes, (int)gettid(), sim_say_text(block->name).text)
                       : sim_format("%s %zu-byte block", article_for(block->bytes), block->bytes);
    return sim_format("%s allocated at %s%s%s", what.text,
                      say_origin(block->allocated_at, block->allocation, "allocation").text,
                      block->freed_at ? " and freed at " : "",
                      block->freed_at ? say_origin(block->freed_at, block->release, "free").text
                                      : "");
}

struct sim_string sim_say_variable(const volatile void *address, size_t bytes)
{
    struct sim_block block;
    if (!sim_region_has(&sim_self.heap, address) || !sim_blocks_find(address, &block))
        return sim_format(SIM_MARKUP("variable %d %#" PRIxPTR " %zu"), (int)gettid(),
                          (uintptr_t)address, bytes);
    const size_t within = (uintptr_t)address - block.address;
    if (within == 0)
        return sim_say_block(&block);
    return sim_format("%s into %s", sim_say_bytes(within).text, sim_say_block(&block).text);
}

struct sim_string sim_say_bytes(size_t bytes)
{
    return sim_format("%zu byte%s", bytes, bytes == 1 ? "" : "s");
}

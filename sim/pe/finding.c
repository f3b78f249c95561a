#include "sim/pe/finding.h"

#include <errno.h>
#include <pthread.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

#include "sim/abi/markup.h"
#include "sim/pe/call.h"
#include "sim/pe/self.h"
#include "sim/pe/singleton.h"
#include "sim/segment/eventcount.h"
#include "sim/segment/launch.h"
#include "sim/util/atomic.h"
#include "sim/util/hash.h"

enum {
    SETTLED = 4096,
    PROBES = 16,
    PATIENCE_US = 100 * 1000,
};

/* A finding that this PE was told to go on after, and need not ask about again. */
struct settled {
    uint64_t key;
    uint64_t begin, end; /* the answer holds while its global is in this range */
};

static struct settled *settled; /* mapped, since a global would take room in the window */
static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;

enum sim_level sim_finding_level(enum sim_finding finding)
{
    const enum sim_level level = sim_self.assignment ? sim_self.assignment->levels[finding] : 0;
    return level == SIM_LEVEL_DEFAULT ? sim_finding_rule(finding)->level : level;
}

/* Hashes the text's markup, but for its globals: `global` gets the address of the first.
 * A text without markup has only its words. */
static uint64_t key_of(enum sim_finding finding, const char *text, uint64_t *global)
{
    static const char variable[] = SIM_MARKUP_OPEN "variable ";
    uint64_t key = sim_hash(0, &finding, sizeof finding);
    *global = 0;
    if (!strstr(text, SIM_MARKUP_OPEN))
        return sim_hash_words(key, text);
    for (; (text = strstr(text, SIM_MARKUP_OPEN)); text++) {
        if (strncmp(text, variable, strlen(variable)) != 0)
            key = sim_hash(key, text, strcspn(text, SIM_MARKUP_CLOSE));
        else if (*global == 0)
            *global =
                strtoull(text + strlen(variable) + strcspn(text + strlen(variable), " "), NULL, 0);
    }
    return key;
}

static bool covers(const struct settled *entry, uint64_t key, uint64_t global)
{
    return entry->key == key && global >= entry->begin && global < entry->end;
}

/* The entry that covers a finding, or else the one to replace. Null if memory is short. */
static struct settled *entry_for(uint64_t key, uint64_t global)
{
    if (!settled) {
        void *const table = mmap(NULL, SETTLED * sizeof *settled, PROT_READ | PROT_WRITE,
                                 MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
        if (table == MAP_FAILED)
            return NULL;
        settled = table;
    }
    for (uint64_t probe = 0;; probe++) {
        struct settled *const entry = &settled[(key + probe) % SETTLED];
        if (entry->end == 0 || covers(entry, key, global) || probe == PROBES)
            return entry;
    }
}

/* Returns SIM_QUESTION_NONE if there is nobody to answer. */
static enum sim_question ask(enum sim_finding finding, const char *text)
{
    struct sim_finding_box *const box = &sim_self.control_block->asked;
    uint32_t *const question = &sim_self.core->question;
    box->finding = finding;
    snprintf(box->text, sizeof box->text, "%s", text);
    sim_store(question, SIM_QUESTION_ASKED);
    while (sim_load(question) == SIM_QUESTION_ASKED) {
        if (sim_self.daemon_pid)
            sim_self_notify();
        else if (!sim_singleton_notify())
            return SIM_QUESTION_NONE;
        sim_futex_wait(question, SIM_QUESTION_ASKED, PATIENCE_US);
    }
    return sim_load(question);
}

static bool ask_once(enum sim_finding finding, const char *text)
{
    uint64_t global;
    const uint64_t key = key_of(finding, text, &global);
    struct settled *const entry = entry_for(key, global);
    if (entry && covers(entry, key, global))
        return false;
    struct settled now = {key, 0, UINT64_MAX};
    const enum sim_question answer = ask(finding, text);
    if (answer == SIM_QUESTION_GO_ON) {
        now.begin = sim_self.control_block->asked.settled_begin;
        now.end = sim_self.control_block->asked.settled_end;
    } else if (answer == SIM_QUESTION_NONE && sim_finding_rule(finding)->level == SIM_LEVEL_WARN) {
        sim_singleton_print(sim_format("epimesh: warning: %s\n", text).text, SIM_FINDINGS);
    } else {
        return true;
    }
    if (entry)
        *entry = now;
    return false;
}

bool sim_finding_stops(enum sim_finding finding, const char *text)
{
    const enum sim_level level = sim_finding_level(finding);
    if (level != SIM_LEVEL_WARN || sim_self.forked) /* a child must not use its parent's box */
        return level > SIM_LEVEL_WARN;
    /* A signal handler, such as an interrupt of the chip, may have a finding of its own. */
    sigset_t blocked, before;
    sigfillset(&blocked);
    sigdelset(&blocked, SIM_QUIT_SIGNAL);
    const int saved = errno;
    pthread_sigmask(SIG_BLOCK, &blocked, &before);
    pthread_mutex_lock(&mutex);
    const bool stops = ask_once(finding, text);
    pthread_mutex_unlock(&mutex);
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    errno = saved;
    return stops;
}

static __attribute__((format(printf, 3, 0))) void compose(char text[SIM_REPORT_BYTES], bool in_call,
                                                          const char *format, va_list arguments)
{
    int used = 0;
    if (in_call)
        used = snprintf(
            text, SIM_REPORT_BYTES, "misuse: %s in %s\n  ", sim_say_pe(sim_self.pe).text,
            sim_say_call(sim_self.pe, sim_call_routine(), (uintptr_t)sim_call_site()).text);
    vsnprintf(text + used, SIM_REPORT_BYTES - (size_t)used, format, arguments);
}

void sim_finding_at(bool in_call, enum sim_finding finding, const char *format, ...)
{
    char text[SIM_REPORT_BYTES];
    va_list arguments;
    va_start(arguments, format);
    compose(text, in_call, format, arguments);
    va_end(arguments);
    if (sim_finding_stops(finding, text))
        sim_end_job(finding, (int)sim_finding_rule(finding)->status, text);
}

void sim_stop_at(bool in_call, enum sim_finding finding, const char *format, ...)
{
    char text[SIM_REPORT_BYTES];
    va_list arguments;
    va_start(arguments, format);
    compose(text, in_call, format, arguments);
    va_end(arguments);
    sim_end_job(finding, (int)sim_finding_rule(finding)->status, text);
}

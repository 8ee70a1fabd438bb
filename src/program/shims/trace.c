/* Counts the edges of a checked build and notes what it compares. checked/trace.rs reads the result.
 *
 * The compiler calls these functions under -fsanitize-coverage=trace-pc,trace-cmp. Threads may lose
 * each other's counts, which only blurs a guide. */
#define _GNU_SOURCE
#include <stddef.h>
#include <stdint.h>
#include <sys/syscall.h>
#include <unistd.h>

/* NOLINTBEGIN(misc-use-internal-linkage): the compiler and the linker call these. */

enum { EDGES = 4096, SITES = 128, DIGITS = 16, SMALL = 16 };

/* Taken never, once, twice or more often. */
static uint8_t counts[EDGES];
static uintptr_t previous;
static int64_t compared[SITES][2];

#define CALLER ((uintptr_t)__builtin_return_address(0))

void __sanitizer_cov_trace_pc(void) {
    uintptr_t block = CALLER;
    uint8_t *count = &counts[(block ^ previous) % EDGES];
    if (*count < 3) {
        ++*count;
    }
    previous = block * 3;
}

/* Small numbers come up by chance, so only a comparison with a larger one is worth keeping. */
static void note(uintptr_t site, int64_t left, int64_t right) {
    if (left != right && ((uint64_t)left + SMALL > 2UL * SMALL || (uint64_t)right + SMALL > 2UL * SMALL)) {
        compared[site % SITES][0] = left;
        compared[site % SITES][1] = right;
    }
}

#define TRACE(bytes, type)                                                                         \
    void __sanitizer_cov_trace_cmp##bytes(type left, type right) { note(CALLER, left, right); }    \
    void __sanitizer_cov_trace_const_cmp##bytes(type left, type right) { note(CALLER, left, right); }

TRACE(1, int8_t)
TRACE(2, int16_t)
TRACE(4, int32_t)
TRACE(8, int64_t)

void __sanitizer_cov_trace_cmpf(void) {}
void __sanitizer_cov_trace_cmpd(void) {}
void __sanitizer_cov_trace_switch(void) {}

/* C++'s own `operator delete(void *, size_t)` calls the one with no size, which a program may have
 * replaced along with `new`. AddressSanitizer's does not, and would refuse that memory. */
__attribute__((weak)) void _ZdlPv(void *memory);
__attribute__((weak)) void _ZdlPvm(void *memory, size_t size) {
    (void)size;
    _ZdlPv(memory);
}

/* NOLINTEND(misc-use-internal-linkage) */

static char *append(char *end, uint64_t number) {
    *end++ = ' ';
    for (unsigned left = (unsigned)(67 - __builtin_clzll(number | 1U)) / 4; left > 0; left--) {
        *end++ = "0123456789abcdef"[(number >> (4 * (left - 1))) % 16];
    }
    return end;
}

__attribute__((destructor)) static void report(void) {
    static char text[(EDGES + 2 * SITES + 4) * (DIGITS + 1)];
    char *end = text;
    for (const char *mark = "\nbanrye-trace"; *mark; mark++) {
        *end++ = *mark;
    }
    uint64_t features = 0;
    for (size_t edge = 0; edge < EDGES; edge++) {
        features += counts[edge] != 0;
    }
    end = append(end, features);
    for (size_t edge = 0; edge < EDGES; edge++) {
        if (counts[edge] != 0) {
            end = append(end, 4 * edge + counts[edge]);
        }
    }
    for (size_t site = 0; site < SITES; site++) {
        if (compared[site][0] != compared[site][1]) {
            end = append(append(end, (uint64_t)compared[site][0]), (uint64_t)compared[site][1]);
        }
    }
    *end++ = '\n';
    syscall(SYS_write, STDERR_FILENO, text, end - text);
}

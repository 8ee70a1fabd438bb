/* The `reuse` mode of warm.c, for a static executable on x86-64.
 *
 * Before the first job, the data, the heap and the stack are copied. After each job they are put
 * back, and control jumps to where the program was about to start. A seccomp filter turns the
 * program's exit into a signal, and stops every system call whose effect could not be undone. */
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <setjmp.h>
#include <sys/auxv.h>
#include <sys/prctl.h>
#include <time.h>
#include <ucontext.h>

enum {
    PAGE = 4096,
    STACK_KEPT = 256 * 1024, /* Deeper stack is handed back after each job. */
    SAVED_STREAMS = 202,
    HEAP_KEPT = 1024 * 1024,
    PATIENCE = 32,   /* A page that this many jobs have left alone is handed back, */
    MAX_IDLE = 2048, /* and so is each one beyond this many. */
    PINNED = 255,    /* In place of that count: the page starts with something in it. */
    OWN_CLOCK = -6,  /* CLOCK_PROCESS_CPUTIME_ID by another name, which the filter lets pass. */
    CLOSE_RANGE = 436
};

/* Memory that is put back after each job. */
struct region {
    char *start;
    size_t pages;
    char *original;
    unsigned char *resident, *idle_jobs; /* a byte per page */
};

struct state {
    char blank[PAGE];
    char signal_stack[128 * 1024];
    sigjmp_buf program_start;
    struct region data, heap, stack;
    char *deepest_stack, *heap_end, *lowest_mapping;
    char **argv;
    int64_t clock_at_start;
    char request[MAX_REQUEST];
};

/* Far above the heap and far below the other mappings. */
#define STATE ((struct state *)0x200000000000)

extern char __data_start[], _edata[], _end[], *__curbrk;

static char *page_below(const void *address) { return (char *)((uintptr_t)address / PAGE * PAGE); }
static char *page_above(const char *address) { return page_below(address + PAGE - 1); }

static int64_t cpu_nanoseconds(void) {
    struct timespec now;
    syscall(SYS_clock_gettime, OWN_CLOCK, &now);
    return now.tv_sec * 1000000000 + now.tv_nsec;
}

static struct region region_of(char *start, const char *end) {
    size_t size = (size_t)(end - start), pages = size / PAGE;
    char *space = map(NULL, size + 2 * pages + 1);
    unsigned char *bytes = (unsigned char *)space + size;
    return (struct region){start, pages, space, bytes, bytes + pages};
}

/* Notes what the pages hold. Those before `loaded_end` come from the executable. */
static void remember(struct region *region, const char *loaded_end) {
    syscall(SYS_mincore, region->start, region->pages * PAGE, region->resident);
    for (size_t i = 0; i < region->pages; i++) {
        char *page = region->start + i * PAGE;
        if (page < loaded_end || region->resident[i]) {
            memcpy(region->original + i * PAGE, page, PAGE);
            region->idle_jobs[i] = PINNED;
        }
    }
}

/* Only resident pages can have changed, so a huge array that a small case barely touches costs
 * little. Copying a page is far cheaper than a fault, so pages stay until they fall out of use. */
static void restore(struct region *region) {
    if (syscall(SYS_mincore, region->start, region->pages * PAGE, region->resident) != 0) {
        give_up();
    }
    const unsigned char *next = region->resident, *end = next + region->pages;
    for (size_t idle = 0; (next = memchr(next, 1, (size_t)(end - next))); next++) {
        size_t i = (size_t)(next - region->resident);
        char *page = region->start + i * PAGE;
        int pinned = region->idle_jobs[i] == PINNED;
        const char *original = pinned ? region->original + i * PAGE : STATE->blank;
        if (memcmp(page, original, PAGE) != 0) {
            memcpy(page, original, PAGE);
            region->idle_jobs[i] = pinned ? PINNED : 0;
        } else if (!pinned && (++region->idle_jobs[i] == PATIENCE || ++idle > MAX_IDLE)) {
            syscall(SYS_madvise, page, PAGE, MADV_DONTNEED);
            region->idle_jobs[i] = 0;
        }
    }
}

static void undo_job(struct state *state) {
    /* New mappings go just below the old ones. */
    char *above_state = page_above((char *)(state + 1));
    syscall(SYS_munmap, above_state, state->lowest_mapping - above_state);
    /* The next job will probably grow the heap just as far, and then finds that already done. */
    char *heap_end = __curbrk;
    if (heap_end < state->heap_end || heap_end > state->heap_end + HEAP_KEPT) {
        heap_end = state->heap_end;
    }
    syscall(SYS_brk, heap_end);
    state->heap.pages = (size_t)(page_above(heap_end) - state->heap.start) / PAGE;
    syscall(SYS_madvise, state->deepest_stack, state->stack.start - state->deepest_stack,
            MADV_DONTNEED);
    restore(&state->heap);
    restore(&state->data);
    restore(&state->stack);
    for (int stream = 0; stream < 3; stream++) {
        syscall(SYS_dup2, SAVED_STREAMS + stream, stream);
    }
    if (syscall(CLOSE_RANGE, 3, REQUESTS - 1, 0) != 0) {
        give_up();
    }
}

_Noreturn static void next_job(struct state *state, int status) {
    undo_job(state);
    reply(status, 0, 0);
    receive(state->request, state->argv);
    state->clock_at_start = cpu_nanoseconds();
    siglongjmp(state->program_start, 1);
}

/* Every job ends here, on the shim's own stack: by a crash, or by a call that the filter stops. */
static void on_signal(int signal, siginfo_t *info, void *context) {
    struct state *state = STATE;
    greg_t *registers = ((ucontext_t *)context)->uc_mcontext.gregs;
    if (signal != SIGSYS) {
        next_job(state, -signal);
    }
    switch (info->si_syscall) {
    case SYS_exit:
    case SYS_exit_group:
        next_job(state, (unsigned char)registers[REG_RDI]);
    case SYS_clock_gettime: {
        int64_t used = cpu_nanoseconds() - state->clock_at_start;
        *(struct timespec *)registers[REG_RSI] =
            (struct timespec){used / 1000000000, used % 1000000000};
        registers[REG_RAX] = 0;
        return;
    }
    case SYS_pause: /* the shim's own call, which starts the first job */
        if (state->clock_at_start == 0) {
            remember(&state->data, _edata);
            remember(&state->heap, NULL);
            remember(&state->stack, NULL);
            next_job(state, 0);
        }
        give_up();
    default:
        give_up();
    }
}

#define LOAD(field) BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(struct seccomp_data, field))
#define IF(test, value, yes, no) BPF_JUMP(BPF_JMP | (test) | BPF_K, value, yes, no)
#define PASS BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW)
#define STOP BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_TRAP)
#define ALLOW(name) IF(BPF_JEQ, SYS_##name, 0, 1), PASS

static const struct sock_filter FILTER[] = {
    LOAD(nr),
    ALLOW(read), ALLOW(readv), ALLOW(pread64), ALLOW(write), ALLOW(writev), ALLOW(lseek),
    ALLOW(open), ALLOW(openat), ALLOW(close), ALLOW(dup), ALLOW(dup2), ALLOW(dup3), ALLOW(ioctl),
    ALLOW(fstat), ALLOW(newfstatat), ALLOW(brk), ALLOW(munmap), ALLOW(mremap), ALLOW(madvise),
    ALLOW(mincore), ALLOW(futex), ALLOW(getrandom), ALLOW(sysinfo), ALLOW(getpid), ALLOW(gettid),
    ALLOW(tgkill), ALLOW(rt_sigprocmask), ALLOW(rt_sigreturn), ALLOW(time), ALLOW(gettimeofday),
    ALLOW(nanosleep), ALLOW(clock_nanosleep), IF(BPF_JEQ, CLOSE_RANGE, 0, 1), PASS,
    /* A mapping at a fixed address may replace the program's own memory. */
    IF(BPF_JEQ, SYS_mmap, 0, 4), LOAD(args[3]), IF(BPF_JSET, MAP_FIXED, 0, 1), STOP, PASS,
    /* The CPU clocks must start at zero for each job. */
    IF(BPF_JEQ, SYS_clock_gettime, 0, 4), LOAD(args[0]),
    IF(BPF_JEQ, CLOCK_PROCESS_CPUTIME_ID, 2, 0), IF(BPF_JEQ, CLOCK_THREAD_CPUTIME_ID, 1, 0), PASS,
    STOP,
};

static void intercept(struct state *state) {
    stack_t stack = {.ss_sp = state->signal_stack, .ss_size = sizeof state->signal_stack};
    syscall(SYS_sigaltstack, &stack, NULL);
    struct sigaction action = {.sa_sigaction = on_signal, .sa_flags = SA_SIGINFO | SA_ONSTACK};
    const int endings[] = {SIGSYS, SIGSEGV, SIGABRT, SIGFPE, SIGILL, SIGBUS, SIGTRAP};
    for (size_t i = 0; i < sizeof endings / sizeof *endings; i++) {
        sigaction(endings[i], &action, NULL);
    }
    struct sock_fprog filter = {sizeof FILTER / sizeof *FILTER, (struct sock_filter *)FILTER};
    syscall(SYS_prctl, PR_SET_NO_NEW_PRIVS, 1L, 0L, 0L, 0L);
    /* Without this flag, older kernels slow the program down with a Spectre mitigation. */
    if (syscall(SYS_seccomp, SECCOMP_SET_MODE_FILTER, SECCOMP_FILTER_FLAG_SPEC_ALLOW, &filter)) {
        give_up();
    }
}

/* Its large frame maps the stack that is kept, and leaves the part that `main` will use alone. */
__attribute__((noinline)) static void prepare(struct state *state, char **argv) {
    volatile char frame[STACK_KEPT];
    frame[0] = 0;
    /* The executable's name is the last thing on the stack. */
    const char *name = (const char *)getauxval(AT_EXECFN);
    char *stack_top = page_above(name + strlen(name) + 1);
    struct rlimit stack_limit;
    syscall(SYS_getrlimit, RLIMIT_STACK, &stack_limit);
    state->argv = argv;
    state->deepest_stack = page_below(stack_top - stack_limit.rlim_cur);
    state->stack = region_of(page_below((const char *)frame), stack_top);
    state->data = region_of(page_below(__data_start), page_above(_end));

    /* The heap holds the thread-local variables too. It starts at a random place. */
    state->heap_end = (char *)syscall(SYS_brk, 0);
    char *heap = page_above(state->heap_end);
    while (heap > page_above(_end) && !syscall(SYS_mincore, heap - PAGE, 1, state->request)) {
        heap -= PAGE;
    }
    state->heap = region_of(heap, page_above(state->heap_end) + HEAP_KEPT);
    state->heap.pages -= HEAP_KEPT / PAGE;

    /* Holes between the old mappings are filled, so that no new one can hide there. */
    const char *lowest = state->stack.original;
    lowest = state->data.original < lowest ? state->data.original : lowest;
    lowest = state->heap.original < lowest ? state->heap.original : lowest;
    for (int filled = 0; (state->lowest_mapping = map(NULL, PAGE)) > lowest; filled++) {
        if (filled > 4096) {
            give_up();
        }
    }
    for (int stream = 0; stream < 3; stream++) {
        syscall(SYS_dup2, stream, SAVED_STREAMS + stream);
    }
    intercept(state);
    syscall(SYS_pause);
}

static void serve_reuse(char **argv) {
    /* A shared libc keeps its state outside the executable's data. */
    if (getauxval(AT_BASE) != 0) {
        give_up();
    }
    if (sigsetjmp(((struct state *)map(STATE, sizeof *STATE))->program_start, 1) == 0) {
        prepare(STATE, argv);
    }
}

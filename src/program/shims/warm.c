/* The warm shim for native programs. warm.rs describes the protocol.
 *
 * It is linked into the program and runs after libc has started, but before any constructor.
 * Without BANRYE_WARM it returns at once, and the program runs cold. Otherwise it returns once
 * per job:
 *
 *   isolated  in a forked child;
 *   reuse     in the same process: see reuse.h.
 *
 * A program may define `read` or `fork` itself, and may write past the end of its arrays, so the
 * shim makes its system calls by number and has no variables among the program's. */
#define _GNU_SOURCE
#undef _FORTIFY_SOURCE /* which would forbid a jump from one stack to another */
#include <signal.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

enum { REQUESTS = 200, REPLIES = 201, UNFIT = -1001, MAX_REQUEST = 4096 };

pid_t __fork(void);

static void reply(int32_t status, long micros, long kilobytes) {
    int32_t message[3] = {status, (int32_t)micros, (int32_t)kilobytes};
    syscall(SYS_write, REPLIES, message, sizeof message);
}

/* The harness kills the process once it has the reply. */
_Noreturn static void give_up(void) {
    reply(UNFIT, 0, 0);
    for (char byte;;) {
        syscall(SYS_read, REQUESTS, &byte, 1);
    }
}

static void *map(void *address, size_t size) {
    long mapped = syscall(SYS_mmap, address, size, PROT_READ | PROT_WRITE,
                          MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (mapped == -1 || (address && (void *)mapped != address)) {
        give_up();
    }
    return (void *)mapped;
}

/* Waits for a job, and points argv at its arguments. A request arrives in one piece. */
static void receive(char *request, char **argv) {
    if (syscall(SYS_read, REQUESTS, request, MAX_REQUEST) <= 0) {
        give_up();
    }
    char *argument = request + sizeof(uint32_t);
    while (*++argv) {
        *argv = argument;
        argument += strlen(argument) + 1;
    }
}

static void serve_isolated(char **argv) {
    char *request = map(NULL, MAX_REQUEST);
    for (reply(0, 0, 0);;) {
        receive(request, argv);
        pid_t child = __fork();
        if (child == 0) {
            return;
        }
        int status = 0;
        struct rusage used;
        if (child < 0 || syscall(SYS_wait4, child, &status, 0, &used) < 0) {
            give_up();
        }
        long seconds = used.ru_utime.tv_sec + used.ru_stime.tv_sec;
        long micros = seconds * 1000000 + used.ru_utime.tv_usec + used.ru_stime.tv_usec;
        reply(WIFEXITED(status) ? WEXITSTATUS(status) : -WTERMSIG(status), micros, used.ru_maxrss);
    }
}

#if defined(__x86_64__) && __has_include(<linux/seccomp.h>)
#include "reuse.h"
#else
static void serve_reuse(char **argv) {
    (void)argv;
    give_up();
}
#endif

/* It reads `environment` because a shared libc has not yet set `environ`. */
static void before_constructors(int argc, char **argv, char **environment) {
    (void)argc;
    for (; *environment; environment++) {
        if (strcmp(*environment, "BANRYE_WARM=reuse") == 0) {
            serve_reuse(argv);
            return;
        }
        if (strcmp(*environment, "BANRYE_WARM=isolated") == 0) {
            serve_isolated(argv);
            return;
        }
    }
}

__attribute__((section(".preinit_array"), used))
static void (*const HOOK)(int, char **, char **) = before_constructors;

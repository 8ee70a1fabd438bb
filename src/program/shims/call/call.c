/* Reads and writes JSON for call.hpp.
 *
 * It is compiled once and with no sanitizer, so it costs a build nothing, and a checked build sees
 * only the user's code. A program may have a variable named `read` or `dup`, so system calls are
 * made by number. */
#define _GNU_SOURCE
#include "banrye_call.h"

#include <errno.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/syscall.h>
#include <unistd.h>

enum { CHUNK = 4096, LONGEST_NUMBER = 32 };

static char *input, *at;
static long output;
static char unwritten[CHUNK];
static size_t unwritten_size;

_Noreturn static void fail(const char *cause) {
    (void)fprintf(stderr, "\nbanrye: cannot make the call: %s\n", cause);
    _Exit(1);
}

_Noreturn void banrye_reject_answer(const char *cause) {
    (void)fflush(stdout);
    (void)fprintf(stderr, "\n%s\n", cause);
    _Exit(1);
}

_Noreturn void banrye_reject_input(const char *cause) { fail(cause); }

/* Before the program's own constructors, which may print or read. */
__attribute__((constructor(101))) static void take_streams(void) {
    output = syscall(SYS_dup, 1);
    syscall(SYS_dup3, 2, 1, 0);
    size_t size = 0, room = 0;
    for (long got = 1; got > 0; size += (size_t)(got > 0 ? got : 0)) {
        if (size == room) {
            room = room ? 2 * room : CHUNK;
            char *larger = realloc(input, room + 1);
            if (!larger) {
                fail("there is no memory for the input");
            }
            input = larger;
        }
        got = syscall(SYS_read, 0, input + size, room - size);
    }
    input[size] = '\0';
    at = input;
}

static char peek(void) {
    while (*at == ' ' || *at == '\n' || *at == '\r' || *at == '\t') {
        at++;
    }
    return *at;
}

static bool accept_mark(char mark) { return peek() == mark && at++; }

static bool accept_word(const char *word) {
    size_t length = strlen(word);
    return peek() == *word && strncmp(at, word, length) == 0 && (at += length);
}

void banrye_open_list(void) {
    if (!accept_mark('[')) {
        fail("a list is expected");
    }
}

/* Tells whether the open list has another item, and closes it if not. */
bool banrye_has_item(void) {
    accept_mark(',');
    return !accept_mark(']');
}

void banrye_expect_item(bool expected) {
    if (banrye_has_item() != expected) {
        fail("a call has the wrong number of arguments");
    }
}

void banrye_expect_end(void) {
    if (peek() != '\0') {
        fail("the input has too many values");
    }
}

bool banrye_read_null(void) { return accept_word("null"); }

bool banrye_read_boolean(void) {
    if (accept_word("true")) {
        return true;
    }
    if (!accept_word("false")) {
        fail("true or false is expected");
    }
    return false;
}

long long banrye_read_integer(long long least, long long greatest) {
    bool negative = accept_mark('-'), overflows = false;
    const char *start = at;
    long long value = 0;
    for (; *at >= '0' && *at <= '9'; at++) {
        overflows |= __builtin_mul_overflow(value, 10, &value);
        overflows |= __builtin_add_overflow(value, negative ? '0' - *at : *at - '0', &value);
    }
    if (at == start || *at == '.') {
        fail("an integer is expected");
    }
    if (overflows || value < least || value > greatest) {
        fail("an integer is too large for its parameter");
    }
    return value;
}

double banrye_read_decimal(void) {
    const char *start = at;
    double value = strtod(start, &at);
    if (at == start) {
        fail("a number is expected");
    }
    return value;
}

static unsigned long read_code_unit(void) {
    char digits[5] = {0}, *end = NULL;
    unsigned long unit = strtoul(strncpy(digits, at, 4), &end, 16);
    if (end != digits + 4) {
        fail("a string has a bad escape");
    }
    at += 4;
    return unit;
}

/* Reads what follows `\u`, and writes it as UTF-8. */
static char *unescape_code_point(char *to) {
    unsigned long point = read_code_unit();
    if (point >> 10U == 0x36 && at[0] == '\\' && at[1] == 'u') {
        at += 2;
        point = 0x10000 + ((point & 0x3ffU) << 10U) + (read_code_unit() & 0x3ffU);
    }
    static const unsigned char LEADS[] = {0, 0xc0, 0xe0, 0xf0};
    unsigned more = point < 0x80 ? 0 : point < 0x800 ? 1 : point < 0x10000 ? 2 : 3;
    *to++ = (char)(LEADS[more] | point >> 6 * more);
    while (more-- > 0) {
        *to++ = (char)(0x80U | (point >> 6 * more & 0x3fU));
    }
    return to;
}

/* The text is unescaped where it stands. */
const char *banrye_read_text(size_t *size) {
    static const char LETTERS[] = "bfnrt\"\\/", MEANINGS[] = "\b\f\n\r\t\"\\/";
    if (!accept_mark('"')) {
        fail("a string is expected");
    }
    char *start = at, *end = at;
    for (char next = *at++; next != '"'; next = *at++) {
        if (next == '\0' || *at == '\0') {
            fail("a string is not closed");
        }
        if (next != '\\') {
            *end++ = next;
            continue;
        }
        const char *letter = strchr(LETTERS, *at++);
        if (letter) {
            *end++ = MEANINGS[letter - LETTERS];
        } else {
            end = unescape_code_point(end);
        }
    }
    *size = (size_t)(end - start);
    return start;
}

char banrye_read_character(void) {
    size_t size = 0;
    const char *text = banrye_read_text(&size);
    if (size != 1) {
        fail("a `char` parameter needs a string of one letter");
    }
    return *text;
}

void banrye_flush(void) {
    for (size_t done = 0; done < unwritten_size;) {
        long wrote = syscall(SYS_write, output, unwritten + done, unwritten_size - done);
        if (wrote < 0 && errno != EINTR) {
            fail("the answer cannot be written");
        }
        done += (size_t)(wrote > 0 ? wrote : 0);
    }
    unwritten_size = 0;
}

static void write_byte(char byte) {
    if (unwritten_size >= CHUNK) {
        banrye_flush();
    }
    unwritten[unwritten_size++] = byte;
}

void banrye_write(const char *text) {
    while (*text) {
        write_byte(*text++);
    }
}

void banrye_write_integer(bool negative, unsigned long long bits) {
    char digits[LONGEST_NUMBER], *first = digits + sizeof digits;
    *--first = '\0';
    unsigned long long rest = negative ? 0 - bits : bits;
    do {
        *--first = (char)('0' + rest % 10);
        rest /= 10;
    } while (rest);
    banrye_write(negative ? "-" : "");
    banrye_write(first);
}

/* With as few digits as read back to the same number. */
void banrye_write_decimal(double value) {
    if (!isfinite(value)) {
        banrye_write(isnan(value) ? "NaN" : value < 0 ? "-Infinity" : "Infinity");
        return;
    }
    char text[LONGEST_NUMBER];
    int digits = 15;
    do {
        (void)snprintf(text, sizeof text, "%.*g", digits, value);
    } while (digits++ < 17 && strtod(text, NULL) != value);
    banrye_write(text);
    banrye_write(strpbrk(text, ".e") ? "" : ".0");
}

void banrye_write_text(const char *text, size_t size) {
    write_byte('"');
    for (const char *end = text + size; text < end; text++) {
        if ((unsigned char)*text < ' ') {
            char escape[LONGEST_NUMBER];
            (void)snprintf(escape, sizeof escape, "\\u%04x", (unsigned)*text);
            banrye_write(escape);
            continue;
        }
        if (*text == '"' || *text == '\\') {
            write_byte('\\');
        }
        write_byte(*text);
    }
    write_byte('"');
}

/* What call.c does for call.hpp. A function that meets bad input ends the program. */
#include <stdbool.h>
#include <stddef.h>

/* The first blames the solution, and the second does not. */
__attribute__((noreturn)) void banrye_reject_answer(const char *cause);
__attribute__((noreturn)) void banrye_reject_input(const char *cause);

void banrye_open_list(void);
bool banrye_has_item(void);
void banrye_expect_item(bool expected);
void banrye_expect_end(void);
bool banrye_read_null(void);
bool banrye_read_boolean(void);
long long banrye_read_integer(long long least, long long greatest);
double banrye_read_decimal(void);
const char *banrye_read_text(size_t *size);
char banrye_read_character(void);

void banrye_flush(void);
void banrye_write(const char *text);
void banrye_write_integer(bool negative, unsigned long long bits);
void banrye_write_decimal(double value);
void banrye_write_text(const char *text, size_t size);

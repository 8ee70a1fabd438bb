// As much of testlib's interface as these tests use. Patterns are POSIX ones.
#pragma once
#include <cstdarg>
#include <cstdio>
#include <cstdlib>
#include <regex.h>
#include <string>
#include <vector>

inline std::string format(const char *form, ...) {
    char text[200];
    va_list values;
    va_start(values, form);
    vsnprintf(text, sizeof text, form, values);
    va_end(values);
    return text;
}

inline void ensuref(bool holds, const char *why) {
    if (holds) return;
    fprintf(stderr, "FAIL %s\n", why);
    exit(3);
}

struct InStream {
    bool strict = true;
    char curChar() { return char(ungetc(getchar(), stdin)); }
    char readChar() { return char(getchar()); }
    bool eof() { return curChar() == char(EOF); }
    void readChar(char wanted) { ensuref(readChar() == wanted, "another character"); }
    void readSpace() { readChar(' '); }
    void readEoln() { readChar('\n'); }
    void readEof() { ensuref(eof(), "more input"); }
    std::string until(const std::string &ends) {
        std::string text;
        while (!eof() && ends.find(curChar()) == std::string::npos) text += readChar();
        return text;
    }
    std::string readLine() {
        std::string line = until("\n");
        readEoln();
        return line;
    }
    std::string readToken(const std::string &shape = "", const std::string & = "") {
        std::string token = until(" \n");
        if (shape.empty()) return token;
        regex_t whole;
        regcomp(&whole, ("^" + shape + "$").c_str(), REG_EXTENDED | REG_NOSUB);
        ensuref(regexec(&whole, token.c_str(), 0, nullptr, 0) == 0, "another pattern");
        regfree(&whole);
        return token;
    }
    int readInt(int low, int high, const std::string & = "") {
        std::string token = readToken();
        long long value = atoll(token.c_str());
        ensuref(std::to_string(value) == token && low <= value && value <= high, "out of range");
        return int(value);
    }
    std::vector<int> readInts(int, int, int) { exit(3); }
};

static InStream inf;

inline void registerValidation() {}

// As much of testlib's interface as these tests use. Patterns are not checked, but for their length.
#pragma once
#include <cstdarg>
#include <cstdio>
#include <cstdlib>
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
    std::string readToken(const std::string & = "", const std::string & = "") { return until(" \n"); }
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

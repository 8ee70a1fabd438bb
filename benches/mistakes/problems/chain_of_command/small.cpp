// A small firm and a few queries, of which the last asks.
#include <cstdio>
#include <cstdlib>
#include <random>

int main(int, char** argv) {
    std::mt19937 rng(atoi(argv[1]));
    auto between = [&](int lo, int hi) { return lo + int(rng() % (hi - lo + 1)); };

    int n = between(2, 10), queries = between(1, 10);
    printf("%d\n", n);
    for (int i = 1; i < n; i++) printf("%d\n", between(1, i));
    printf("%d\n", queries);
    while (queries--) {
        const char* op = queries > 0 && between(0, 1) ? "leave" : "ask";
        printf("%s %d\n", op, between(1, n));
    }
}

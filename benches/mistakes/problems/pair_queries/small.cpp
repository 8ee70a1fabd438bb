// A short list and a few queries, all of small numbers.
#include <cstdio>
#include <cstdlib>
#include <random>

int main(int, char** argv) {
    std::mt19937 rng(atoi(argv[1]));
    auto between = [&](int lo, int hi) { return lo + int(rng() % (hi - lo + 1)); };

    const char* ops[] = {"sum", "product", "xor"};
    int n = between(2, 10), queries = between(1, 10);
    printf("%d %d\n", n, queries);
    for (int i = 1; i <= n; i++) printf("%d%c", between(1, 10), i < n ? ' ' : '\n');
    while (queries--) {
        const char* op = ops[between(0, 2)];
        printf("%s %d\n", op, between(0, 10));
    }
}

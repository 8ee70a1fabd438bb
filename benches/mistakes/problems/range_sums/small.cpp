// A short list and a few queries, of which the last is a sum.
#include <cstdio>
#include <cstdlib>
#include <random>

int main(int, char** argv) {
    std::mt19937 rng(atoi(argv[1]));
    auto between = [&](int lo, int hi) { return lo + int(rng() % (hi - lo + 1)); };

    int n = between(1, 10), queries = between(1, 10);
    printf("%d %d\n", n, queries);
    for (int i = 1; i <= n; i++) printf("%d%c", between(-10, 10), i < n ? ' ' : '\n');
    while (queries--) {
        int l = between(1, n), r = between(l, n);
        if (queries > 0 && between(0, 1)) {
            printf("1 %d %d %d\n", l, r, between(-10, 10));
        } else {
            printf("2 %d %d\n", l, r);
        }
    }
}

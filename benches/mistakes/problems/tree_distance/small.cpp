// A small tree in which each vertex hangs from an earlier one, and a few queries.
#include <cstdio>
#include <cstdlib>
#include <random>

int main(int, char** argv) {
    std::mt19937 rng(atoi(argv[1]));
    auto between = [&](int lo, int hi) { return lo + int(rng() % (hi - lo + 1)); };

    int n = between(2, 10), queries = between(1, 10);
    printf("%d\n", n);
    for (int v = 2; v <= n; v++) {
        int parent = between(1, v - 1);
        printf("%d %d %d\n", parent, v, between(1, 10));
    }
    printf("%d\n", queries);
    while (queries--) {
        int a = between(1, n), b = between(1, n);
        printf("%d %d\n", a, b);
    }
}

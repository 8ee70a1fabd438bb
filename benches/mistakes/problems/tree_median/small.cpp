// A small tree in which each vertex hangs from an earlier one.
#include <cstdio>
#include <cstdlib>
#include <random>

int main(int, char** argv) {
    std::mt19937 rng(atoi(argv[1]));
    auto between = [&](int lo, int hi) { return lo + int(rng() % (hi - lo + 1)); };

    int n = between(1, 10);
    printf("%d\n", n);
    for (int v = 2; v <= n; v++) printf("%d %d\n", between(1, v - 1), v);
}

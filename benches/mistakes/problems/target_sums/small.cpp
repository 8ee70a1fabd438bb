// A short list and a target near zero.
#include <cstdio>
#include <cstdlib>
#include <random>

int main(int, char** argv) {
    std::mt19937 rng(atoi(argv[1]));
    auto between = [&](int lo, int hi) { return lo + int(rng() % (hi - lo + 1)); };

    int n = between(1, 10);
    printf("%d %d\n", n, between(-10, 10));
    for (int i = 1; i <= n; i++) printf("%d%c", between(-10, 10), i < n ? ' ' : '\n');
}

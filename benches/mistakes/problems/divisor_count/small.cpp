// A few small numbers.
#include <cstdio>
#include <cstdlib>
#include <random>

int main(int, char** argv) {
    std::mt19937 rng(atoi(argv[1]));
    auto between = [&](int lo, int hi) { return lo + int(rng() % (hi - lo + 1)); };

    int tests = between(1, 10);
    printf("%d\n", tests);
    while (tests--) printf("%d\n", between(1, 10));
}

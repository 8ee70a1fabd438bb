// A short text and a short pattern over a, b and c, so that matches are common.
#include <cstdio>
#include <cstdlib>
#include <random>

int main(int, char** argv) {
    std::mt19937 rng(atoi(argv[1]));
    auto between = [&](int lo, int hi) { return lo + int(rng() % (hi - lo + 1)); };

    for (int longest : {10, 4}) {
        for (int length = between(1, longest); length > 0; length--) putchar(between('a', 'c'));
        putchar('\n');
    }
}

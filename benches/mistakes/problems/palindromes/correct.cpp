// Manacher's algorithm, on the word with a bar around every letter so that every palindrome
// has a centre. A radius there is a length in the word.
#include <algorithm>
#include <cstdio>
#include <cstring>

const int MAX_LENGTH = 200000;

char word[MAX_LENGTH + 1];
char spaced[2 * MAX_LENGTH + 1];
int radius[2 * MAX_LENGTH + 1];

int main() {
    scanf("%s", word);
    int size = 2 * strlen(word) + 1;
    for (int i = 0; i < size; i++) spaced[i] = i % 2 ? word[i / 2] : '|';

    int centre = 0, reach = 0;  // of the palindrome that ends furthest right
    for (int i = 0; i < size; i++) {
        int r = i < reach ? std::min<int>(radius[2 * centre - i], reach - i) : 0;
        while (r < i && i + r + 1 < size && spaced[i - r - 1] == spaced[i + r + 1]) r++;
        radius[i] = r;
        if (i + r > reach) {
            centre = i;
            reach = i + r;
        }
    }

    long long count = 0;
    int best = 0;
    for (int i = 1; i < size; i++) {
        count += (radius[i] + 1) / 2;
        if (radius[i] > radius[best]) best = i;
    }
    printf("%lld\n%.*s\n", count, radius[best], word + (best - radius[best]) / 2);
}

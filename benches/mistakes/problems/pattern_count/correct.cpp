// Knuth-Morris-Pratt.
#include <cstdio>
#include <cstring>

const int MAX_LENGTH = 1000000;

char pattern[MAX_LENGTH + 1], text[MAX_LENGTH + 1];
int border[MAX_LENGTH];  // the longest proper prefix of pattern[0..i] that is also its suffix

int occurrences(int n, int m) {
    for (int i = 1, k = 0; i < m; i++) {
        while (k > 0 && pattern[i] != pattern[k]) k = border[k - 1];
        if (pattern[i] == pattern[k]) k++;
        border[i] = k;
    }

    int count = 0;
    for (int i = 0, matched = 0; i < n; i++) {
        while (matched > 0 && text[i] != pattern[matched]) matched = border[matched - 1];
        if (text[i] == pattern[matched]) matched++;
        if (matched == m) {
            count++;
            matched = border[m - 1];
        }
    }
    return count;
}

int main() {
    scanf("%s %s", text, pattern);
    printf("%d\n", occurrences(strlen(text), strlen(pattern)));
}

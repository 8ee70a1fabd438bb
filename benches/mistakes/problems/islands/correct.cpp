// Flood fill, on a map with a rim of water so that no step needs a bounds check.
#include <algorithm>
#include <cstdio>

const int MAX_SIDE = 1000;
const int ROW_STEP[] = {1, -1, 0, 0};
const int COL_STEP[] = {0, 0, 1, -1};

struct Cell {
    int row, col;
};

int land[MAX_SIDE + 2][MAX_SIDE + 2];
int label[MAX_SIDE + 2][MAX_SIDE + 2];  // the cell's island, or 0
Cell queue[MAX_SIDE * MAX_SIDE];

void clear(int n, int m) {
    for (int row = 0; row <= n + 1; row++)
        for (int col = 0; col <= m + 1; col++) land[row][col] = label[row][col] = 0;
}

// Labels the island around `start` and returns its area.
int flood(Cell start, int island) {
    int head = 0, tail = 0;
    queue[tail++] = start;
    label[start.row][start.col] = island;
    while (head < tail) {
        Cell at = queue[head++];
        for (int d = 0; d < 4; d++) {
            int row = at.row + ROW_STEP[d], col = at.col + COL_STEP[d];
            if (!land[row][col] || label[row][col]) continue;
            label[row][col] = island;
            queue[tail++] = {row, col};
        }
    }
    return tail;
}

void solve() {
    int n, m;
    scanf("%d %d", &n, &m);
    clear(n, m);
    for (int row = 1; row <= n; row++)
        for (int col = 1; col <= m; col++) scanf("%d", &land[row][col]);

    int islands = 0;
    int largest = 0;
    for (int row = 1; row <= n; row++)
        for (int col = 1; col <= m; col++)
            if (land[row][col] && !label[row][col])
                largest = std::max(largest, flood({row, col}, ++islands));
    printf("%d %d\n", islands, largest);
}

int main() {
    int tests;
    scanf("%d", &tests);
    while (tests--) solve();
}

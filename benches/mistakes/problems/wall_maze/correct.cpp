// Breadth-first search over pairs of a cell and the number of walls broken so far.
#include <cstdio>
#include <queue>

const int MAX_SIDE = 1000;
const int ROW_STEP[] = {1, 0, 0, -1};
const int COL_STEP[] = {0, 1, -1, 0};

struct State {
    int row, col, broken;
};

char grid[MAX_SIDE][MAX_SIDE + 1];
int length[MAX_SIDE][MAX_SIDE][2];  // 0 until reached

int shortest_walk(int n, int m) {
    std::queue<State> queue;
    queue.push({0, 0, 0});
    length[0][0][0] = 1;
    while (!queue.empty()) {
        State at = queue.front();
        queue.pop();
        int here = length[at.row][at.col][at.broken];
        if (at.row == n - 1 && at.col == m - 1) return here;
        for (int d = 0; d < 4; d++) {
            int row = at.row + ROW_STEP[d], col = at.col + COL_STEP[d];
            if (row < 0 || row >= n || col < 0 || col >= m) continue;
            int broken = at.broken + (grid[row][col] == '#');
            if (broken > 1) continue;
            if (length[row][col][broken] != 0) continue;
            length[row][col][broken] = here + 1;
            queue.push({row, col, broken});
        }
    }
    return -1;
}

int main() {
    int n, m;
    scanf("%d %d", &n, &m);
    for (int row = 0; row < n; row++) scanf("%s", grid[row]);
    printf("%d\n", shortest_walk(n, m));
}

// Cheese, with a mistake: a cell's hour is taken to be its distance from the outside air, as if
// an enclosed hole took as long to cross as cheese does.
#include <cstdio>
#include <queue>

int cheese[100][100], hour[100][100], melted[200];
bool seen[100][100];

int main() {
    int rows, columns, last = 0;
    if (scanf("%d %d", &rows, &columns) != 2) return 1;
    for (int r = 0; r < rows; r++)
        for (int c = 0; c < columns; c++)
            if (scanf("%d", &cheese[r][c]) != 1) return 1;

    std::deque<std::pair<int, int>> todo{{0, 0}};
    seen[0][0] = true;
    while (!todo.empty()) {
        auto [r, c] = todo.front();
        todo.pop_front();
        if (cheese[r][c]) melted[last = hour[r][c]]++;
        for (auto [y, x] : {std::pair{r - 1, c}, {r + 1, c}, {r, c - 1}, {r, c + 1}}) {
            if (y < 0 || x < 0 || y >= rows || x >= columns || seen[y][x]) continue;
            seen[y][x] = true;
            bool is_outside = hour[r][c] == 0 && !cheese[y][x];
            hour[y][x] = hour[r][c] + !is_outside;
            is_outside ? todo.push_front({y, x}) : todo.push_back({y, x});
        }
    }
    printf("%d\n%d\n", last, melted[last]);
}

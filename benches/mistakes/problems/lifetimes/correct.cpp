// Replays the log with the live variables in a set.
#include <cstdio>
#include <set>

std::set<int> live;

bool is_live(int id) { return live.count(id); }
void define(int id) { live.insert(id); }
void release(int id) { live.erase(id); }

int main() {
    int n;
    scanf("%d", &n);
    for (int line = 1; line <= n; line++) {
        char op[7];
        int id;
        scanf("%s %d", op, &id);
        if (is_live(id) == (op[0] == 'd')) {
            printf("%d\n", line);
            return 0;
        }
        if (op[0] == 'd') define(id);
        if (op[0] == 'f') release(id);
    }
    puts("OK");
}

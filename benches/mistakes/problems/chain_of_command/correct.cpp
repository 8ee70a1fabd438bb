// Disjoint sets: whoever leaves joins the set of their boss. Employee 0 stands above the head.
#include <cstdio>

const int MAX_N = 200000;

int boss[MAX_N + 1];
int depth[MAX_N + 1];
int deputy[MAX_N + 1];  // oneself until one leaves, and then someone higher up

int nearest_present(int v) {
    while (deputy[v] != v) {
        deputy[v] = deputy[deputy[v]];
        v = deputy[v];
    }
    return v;
}

void leave(int v) {
    if (deputy[v] == v) deputy[v] = boss[v];
}

int main() {
    int n, queries;
    scanf("%d", &n);
    for (int v = 2; v <= n; v++) {
        scanf("%d", &boss[v]);
        depth[v] = depth[boss[v]] + 1;
    }
    for (int v = 1; v <= n; v++) deputy[v] = v;

    scanf("%d", &queries);
    while (queries--) {
        char op[6];
        int v;
        scanf("%s %d", op, &v);
        if (op[0] == 'l') {
            leave(v);
        } else if (int above = nearest_present(boss[v])) {
            printf("%d %d\n", above, depth[v] - depth[above]);
        } else {
            puts("-1");
        }
    }
}

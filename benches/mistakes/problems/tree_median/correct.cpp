// Rerooting: a step down to a child brings its subtree one nearer and the rest one further.
#include <cstdio>

const int MAX_N = 200000;

// Adjacency lists, linked through arrays. Arcs are numbered from 1.
int first_arc[MAX_N + 1];
int next_arc[2 * MAX_N], arc_to[2 * MAX_N];
int arcs;

int order[MAX_N], parent[MAX_N + 1], subtree[MAX_N + 1];
long long total[MAX_N + 1];

void add_arc(int from, int to) {
    arc_to[++arcs] = to;
    next_arc[arcs] = first_arc[from];
    first_arc[from] = arcs;
}

// Lists the vertices from the root, vertex 1, downwards.
void hang() {
    int listed = 0;
    order[listed++] = 1;
    for (int i = 0; i < listed; i++) {
        int at = order[i];
        for (int arc = first_arc[at]; arc != 0; arc = next_arc[arc]) {
            if (arc_to[arc] == parent[at]) continue;
            parent[arc_to[arc]] = at;
            order[listed++] = arc_to[arc];
        }
    }
}

int main() {
    int n;
    scanf("%d", &n);
    for (int i = 1; i < n; i++) {
        int u, v;
        scanf("%d %d", &u, &v);
        add_arc(u, v);
        add_arc(v, u);
    }
    hang();

    for (int i = n - 1; i >= 0; i--) {
        int v = order[i];
        subtree[v]++;
        subtree[parent[v]] += subtree[v];
    }
    for (int v = 2; v <= n; v++) total[1] += subtree[v];
    for (int i = 1; i < n; i++) {
        int v = order[i];
        total[v] = total[parent[v]] + n - 2 * subtree[v];
    }

    int best = 1;
    for (int v = 2; v <= n; v++)
        if (total[v] < total[best]) best = v;
    long long least = total[best];
    printf("%d %lld\n", best, least);
}

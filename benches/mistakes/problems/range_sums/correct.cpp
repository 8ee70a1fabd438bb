// A segment tree with lazy additions. Node k covers lo..hi; its children are 2k and 2k + 1.
#include <cstdio>

const int MAX_N = 200000;
const int NODES = 4 * MAX_N;

long long sum[NODES];
long long pending[NODES];  // still to be added to each element of both children

void build(int node, int lo, int hi) {
    if (lo == hi) {
        scanf("%lld", &sum[node]);
        return;
    }
    int mid = (lo + hi) / 2;
    build(2 * node, lo, mid);
    build(2 * node + 1, mid + 1, hi);
    sum[node] = sum[2 * node] + sum[2 * node + 1];
}

void add_to_all(int node, int lo, int hi, long long x) {
    sum[node] += x * (hi - lo + 1);
    pending[node] += x;
}

// Hands a node's pending addition to its children, and returns where they meet.
int push_down(int node, int lo, int hi) {
    int mid = (lo + hi) / 2;
    if (pending[node] != 0) {
        add_to_all(2 * node, lo, mid, pending[node]);
        add_to_all(2 * node + 1, mid + 1, hi, pending[node]);
        pending[node] = 0;
    }
    return mid;
}

void add(int node, int lo, int hi, int l, int r, int x) {
    if (r < lo || hi < l) return;
    if (l <= lo && hi <= r) return add_to_all(node, lo, hi, x);
    int mid = push_down(node, lo, hi);
    add(2 * node, lo, mid, l, r, x);
    add(2 * node + 1, mid + 1, hi, l, r, x);
    sum[node] = sum[2 * node] + sum[2 * node + 1];
}

long long range_sum(int node, int lo, int hi, int l, int r) {
    if (r < lo || hi < l) return 0;
    if (l <= lo && hi <= r) return sum[node];
    int mid = push_down(node, lo, hi);
    return range_sum(2 * node, lo, mid, l, r) + range_sum(2 * node + 1, mid + 1, hi, l, r);
}

int main() {
    int n, queries;
    scanf("%d %d", &n, &queries);
    build(1, 1, n);
    while (queries--) {
        int op, l, r, x;
        scanf("%d %d %d", &op, &l, &r);
        if (op == 1) {
            scanf("%d", &x);
            add(1, 1, n, l, r, x);
        } else {
            printf("%lld\n", range_sum(1, 1, n, l, r));
        }
    }
}

// A push makes a node that points to the one below, so versions share their lower parts. Node 0
// is the empty stack.
#include <cstdio>

const int MAX_Q = 200000;
const int MOD = 1000000007;

int top[MAX_Q + 1];  // each version's node
int below[MAX_Q + 1];
int sum[MAX_Q + 1];  // of a node and all below it

int add(int a, int b) {
    return a + b >= MOD ? a + b - MOD : a + b;
}

void push(int version, int from, int x) {
    top[version] = version;
    below[version] = top[from];
    sum[version] = add(sum[top[from]], x);
}

void pop(int version, int from) {
    top[version] = below[top[from]];
}

int main() {
    int operations;
    scanf("%d", &operations);
    for (int version = 1; version <= operations; version++) {
        char op[5];
        int from, x;
        scanf("%s %d", op, &from);
        if (op[1] == 'u') {
            scanf("%d", &x);
            push(version, from, x);
        } else {
            pop(version, from);
        }
        printf("%d\n", sum[top[version]]);
    }
}

// Greedy: always hold the meeting that ends first among those that still fit.
#include <algorithm>
#include <cstdio>
#include <vector>

struct Meeting {
    int start, end;
};

bool before(const Meeting& a, const Meeting& b) {
    if (a.end != b.end) return a.end < b.end;
    return a.start < b.start;
}

int main() {
    int n;
    scanf("%d", &n);
    std::vector<Meeting> meetings(n);
    for (Meeting& meeting : meetings) scanf("%d %d", &meeting.start, &meeting.end);
    std::sort(meetings.begin(), meetings.end(), before);

    int held = 0, free_from = -1;
    for (const Meeting& meeting : meetings) {
        if (meeting.start >= free_from) {
            held++;
            free_from = meeting.end;
        }
    }
    printf("%d\n", held);
}

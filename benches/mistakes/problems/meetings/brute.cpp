// Tries every set of meetings in which no two overlap: exponential.
#include <algorithm>
#include <cstdio>
#include <vector>

struct Meeting {
    int start, end;
};

std::vector<Meeting> meetings, chosen;

size_t most_held(size_t next) {
    if (next == meetings.size()) return chosen.size();
    size_t best = most_held(next + 1);
    Meeting meeting = meetings[next];
    for (Meeting other : chosen)
        if (other.end > meeting.start && meeting.end > other.start) return best;
    chosen.push_back(meeting);
    best = std::max(best, most_held(next + 1));
    chosen.pop_back();
    return best;
}

int main() {
    int n;
    scanf("%d", &n);
    meetings.resize(n);
    for (Meeting& meeting : meetings) scanf("%d %d", &meeting.start, &meeting.end);
    printf("%zu\n", most_held(0));
}

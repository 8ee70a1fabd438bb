"""A solution that passes the sample and is still wrong."""

input()
best: int = 0
ending_here: int = 0
for word in input().split():
    ending_here = max(ending_here + int(word), 0)
    best = max(best, ending_here)
print(best)

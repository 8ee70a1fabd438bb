"""The reference: slow is fine, as long as it is obviously right."""

n: int = int(input())
a: list[int] = [int(word) for word in input().split()]
print(max(sum(a[start:end]) for start in range(n) for end in range(start + 1, n + 1)))

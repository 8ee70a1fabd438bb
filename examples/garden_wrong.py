"""Garden, with a mistake: fluids are taken to pass through each other and through flowers."""

from collections import deque
from itertools import combinations

Cell = tuple[int, int]

rows, columns, green, red = map(int, input().split())
board: dict[Cell, str] = {
    (r, c): kind for r in range(rows) for c, kind in enumerate(input().split())
}
spots: list[Cell] = [cell for cell, kind in board.items() if kind == "2"]


def arrivals(sources: tuple[Cell, ...]) -> set[tuple[Cell, int]]:
    """Each cell that one colour reaches, with the second at which it does."""
    second = dict.fromkeys(sources, 0)
    queue = deque(sources)
    while queue:
        r, c = queue.popleft()
        for cell in (r - 1, c), (r + 1, c), (r, c - 1), (r, c + 1):
            if board.get(cell, "0") != "0" and cell not in second:
                second[cell] = second[r, c] + 1
                queue.append(cell)
    return set(second.items())


print(
    max(
        len(arrivals(greens) & arrivals(reds))
        for greens in combinations(spots, green)
        for reds in combinations([spot for spot in spots if spot not in greens], red)
    )
)

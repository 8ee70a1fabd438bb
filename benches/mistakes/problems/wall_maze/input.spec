# Walk from the top left to the bottom right of a maze in side steps, breaking at most one
# wall (#). Print the fewest cells on such a walk, both ends included, or -1 if there is none.
N M in 1..1000
G[N][M] in [.#]
where G[1][1] = ".", G[N][M] = "."

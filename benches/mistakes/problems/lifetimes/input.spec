# A variable is live from a "define" to the next "free". Print the number of the first line of a log
# that defines a live variable, or uses or frees one that is not live. Print OK if there is none.
N in 1..2e5
repeat N: op in {"define", "use", "free"}, id in 1..1e9

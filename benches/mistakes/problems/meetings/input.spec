# Print the most meetings that one room can hold. A meeting may start at the moment that another
# ends, and may end at the moment that it starts.
N in 1..2e5
repeat N: start in 0..1e9, end in start..1e9

# Employee 1 heads a firm, and line i of the list names the boss of employee i + 1. "leave" sends v
# away for good, if v is still there. "ask" prints the nearest employee above v who has not left and
# how many steps up that is, or -1 if there is none. It may ask about someone who has left.
N in 2..2e5
repeat N-1 as i: boss in 1..i
Q in 1..2e5
repeat Q: op in {"leave", "ask"}, v in 1..N
where count(op, "ask") >= 1

# Print how many times the pattern occurs in the text. Occurrences may overlap.
text[1..1e6] in [a-z]
pattern[1..1e6] in [a-z]

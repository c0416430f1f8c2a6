"""The lessons' equations, on arrays: one file an algorithm, in its lesson's symbols.

Each file opens with the plain form that the lesson teaches. What the models call comes
below it, and gives the same result on large data; a test holds the two equal.
"""

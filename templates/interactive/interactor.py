"""Talks with the solution. Its first argument is the input file; 0 accepts, 1 rejects."""

import sys

with open(sys.argv[1]) as given:
    hidden = int(given.read())
for turn in range(1, 11):
    try:
        guess = int(input())
    except (ValueError, EOFError):
        sys.exit(f"guess {turn} is missing or not a number")
    if guess == hidden:
        print("correct", flush=True)
        sys.exit(0)
    print("higher" if guess < hidden else "lower", flush=True)
sys.exit(f"10 guesses did not find {hidden}")

"""Wrong: allows an empty stretch, so it fails when every number is negative."""

input()
numbers = list(map(int, input().split()))
ending_here, best = 0, 0
for number in numbers:
    ending_here = max(number, ending_here + number)
    best = max(best, ending_here)
print(best)

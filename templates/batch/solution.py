"""The solution. Any program here may be in another language."""

input()
numbers = list(map(int, input().split()))
ending_here, best = 0, numbers[0]
for number in numbers:
    ending_here = max(number, ending_here + number)
    best = max(best, ending_here)
print(best)

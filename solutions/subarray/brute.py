"""The greatest sum of a run of one or more elements, by trying every run."""

from itertools import accumulate

n = int(input())
a = list(map(int, input().split()))
print(max(max(accumulate(a[start:])) for start in range(n)))

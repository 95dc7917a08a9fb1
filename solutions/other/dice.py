"""Dice: play each game turn by turn."""

import sys


def main() -> None:
    numbers = map(int, sys.stdin.buffer.read().split())
    while players := next(numbers):
        squares = next(numbers)
        traps = {next(numbers) for _ in range(3)}
        position, trapped = [0] * players, [False] * players
        player = 0
        for _ in range(next(numbers)):
            while trapped[player]:
                trapped[player] = False
                player = (player + 1) % players
            position[player] += next(numbers) + next(numbers)
            trapped[player] = position[player] in traps
            if position[player] > squares:
                print(player + 1)
            player = (player + 1) % players


main()

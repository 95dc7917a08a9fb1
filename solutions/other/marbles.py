"""Marbles: play the rolls until a bag is empty."""


def main() -> None:
    bags = [10] * int(input())
    input()
    filled: set[str] = set()
    for roll, face in enumerate(input().split()):
        player = roll % len(bags)
        bags[player] += 1 if face in filled else -1
        if face != "6":
            filled ^= {face}
        if bags[player] == 0:
            print(player + 1)
            return


main()

"""Sugoroku: move only to squares that are fewer moves from the goal."""


def main() -> None:
    squares = int(input())
    faces = [int(token) for token in input().split()]
    square, goal = map(int, input().split())
    landing = {at: at + int(token) for at, token in enumerate(input().split(), 1)}

    sources: list[list[int]] = [[] for _ in range(squares + 1)]
    for at in landing:
        for landed in {at + sign * distance for distance in faces for sign in (-1, 1)}:
            if landed in landing:
                sources[landing[landed]].append(at)
    moves = {goal: 0}
    queue = [goal]
    for at in queue:
        for source in sources[at]:
            if source not in moves:
                moves[source] = moves[at] + 1
                queue.append(source)

    while square != goal:
        distance = faces[int(input()) - 1]
        direction = 0
        for sign in (-1, 1):
            target = landing.get(square + sign * distance, 0)
            if moves.get(target, squares) < moves[square]:
                direction, square = sign, target
                break
        print(direction, flush=True)


main()

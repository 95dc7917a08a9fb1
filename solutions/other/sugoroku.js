// Sugoroku: move only to squares that are fewer moves from the goal.
"use strict";

async function main() {
  const { createInterface } = await import("node:readline");
  const lines = createInterface({ input: process.stdin })[Symbol.asyncIterator]();
  const line = async () => String((await lines.next()).value).split(" ").map(Number);
  const [[squares], faces, [start, goal], instructions] = [await line(), await line(), await line(), await line()];
  /** Where a move that lands here ends; NaN off the board. @param {number} landed */
  const after = (landed) => landed + instructions[landed - 1];

  const moves = new Map([[goal, 0]]);
  for (const [target, count] of moves) {
    for (let square = 1; square <= squares; square++) {
      const leadsThere = faces.some((distance) => after(square - distance) === target || after(square + distance) === target);
      if (leadsThere && !moves.has(square)) moves.set(square, count + 1);
    }
  }
  /** @param {number} square */
  const movesFrom = (square) => moves.get(square) ?? Infinity;

  for (let square = start; square !== goal; ) {
    const distance = faces[(await line())[0] - 1];
    const direction = [-1, 1].find((sign) => movesFrom(after(square + sign * distance)) < movesFrom(square)) ?? 0;
    if (direction !== 0) square = after(square + direction * distance);
    process.stdout.write(`${direction}\n`);
  }
  process.stdin.destroy();
}

main();

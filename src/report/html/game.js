// Draws each game on the page, and steps through it. Text is only ever set as text.
"use strict";

/**
 * @typedef {[face: number, landed: number, to: number | null]} Step
 * @typedef {object} Track
 * @property {number} start
 * @property {number} goal
 * @property {number[]} faces
 * @property {number[]} jumps
 * @property {number[]} dead_ends
 * @property {Step[]} steps
 * @property {number | null} losing_roll
 */

const CELL = 46;
const MARGIN = 30;
const MOST_COLUMNS = 20;
/** More arcs than this hide the board. Each square still names where it sends the piece. */
const MOST_ARCS = 30;

/**
 * @param {Element} parent
 * @param {string} tag
 * @param {Record<string, string | number>} attributes
 * @param {string} [text]
 */
function add(parent, tag, attributes, text = "") {
  const isDrawing = tag === "svg" || parent instanceof SVGElement;
  const child = isDrawing ? document.createElementNS("http://www.w3.org/2000/svg", tag) : document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) child.setAttribute(name, String(value));
  child.textContent = text;
  return parent.appendChild(child);
}

class Board {
  /** @param {Element} parent @param {Track} track */
  constructor(parent, track) {
    this.squares = track.jumps.length;
    this.columns = Math.min(this.squares, MOST_COLUMNS);
    const width = this.columns * CELL + 2 * MARGIN;
    const height = Math.ceil(this.squares / this.columns) * CELL + 2 * MARGIN;
    const scale = this.squares <= 12 ? 1.4 : 1;
    const svg = add(parent, "svg", { class: "board", viewBox: `0 0 ${width} ${height}`, width: width * scale });
    const lostOn = track.losing_roll === null ? null : (track.steps[track.losing_roll - 2]?.[2] ?? track.start);
    track.jumps.forEach((jump, index) => {
      const square = index + 1;
      const [x, y] = this.centre(square);
      const role = square === track.goal ? "goal" : square === track.start ? "start" : "";
      const kinds = [role, track.dead_ends.includes(square) ? "dead" : "", square === lostOn ? "lost" : ""];
      const group = add(svg, "g", { class: ["square", ...kinds].join(" ") });
      add(group, "rect", { x: x - CELL / 2 + 2, y: y - CELL / 2 + 2, width: CELL - 4, height: CELL - 4, rx: 5 });
      add(group, "text", { x, y: y - 3 }, String(square));
      add(group, "text", { x, y: y + 11, class: jump ? "sends" : "" }, jump ? `→${square + jump}` : role);
    });
    if (track.jumps.filter(Boolean).length <= MOST_ARCS) {
      track.jumps.forEach((jump, index) => {
        if (jump) add(svg, "path", { class: "arc", d: this.arc(index + 1, index + 1 + jump, 1) });
      });
    }
    this.move = add(svg, "path", {});
    this.follow = add(svg, "path", {});
    this.piece = add(svg, "rect", { x: 1 - CELL / 2, y: 1 - CELL / 2, width: CELL - 2, height: CELL - 2, rx: 9 });
  }

  /** A square off the board is drawn just past the nearer end. @param {number} square */
  centre(square) {
    const index = Math.min(Math.max(square, 1), this.squares) - 1;
    const beyond = Math.sign(square - 1 - index) * (CELL / 2 + MARGIN / 2);
    const [column, row] = [index % this.columns, Math.floor(index / this.columns)];
    return [MARGIN + (column + 0.5) * CELL + beyond, MARGIN + (row + 0.5) * CELL];
  }

  /** An arrow over the squares if `side` is -1, under them if 1. @param {number} from @param {number} to @param {number} side */
  arc(from, to, side) {
    if (from === to) return "";
    const [[x1, y1], [x2, y2]] = [from, to].map((square) => this.centre(square)).map(([x, y]) => [x, y + side * (CELL / 2 - 3)]);
    const [x, y] = [(x1 + x2) / 2, (y1 + y2) / 2 + side * Math.min(14 + Math.abs(x2 - x1) / 6, 1.7 * MARGIN)];
    const angle = Math.atan2(y - y2, x - x2);
    const barbs = [0.5, -0.5].map((turn) => `M${x2} ${y2}l${7 * Math.cos(angle + turn)} ${7 * Math.sin(angle + turn)}`);
    return `M${x1} ${y1}Q${x} ${y} ${x2} ${y2}${barbs.join("")}`;
  }

  /** @param {number} from @param {number} landed @param {number | null} to @param {boolean} isLosing */
  show(from, landed, to, isLosing) {
    const mood = isLosing ? " losing" : "";
    const [x, y] = this.centre(to ?? from);
    this.move.setAttribute("d", this.arc(from, landed, -1));
    this.move.setAttribute("class", `move${mood}`);
    this.follow.setAttribute("d", this.arc(landed, to ?? landed, 1));
    this.follow.setAttribute("class", `move follows${mood}`);
    this.piece.setAttribute("transform", `translate(${x} ${y})`);
    this.piece.setAttribute("class", `piece${mood}`);
    this.piece.setAttribute("data-square", String(to ?? "off"));
  }
}

/** @param {Track} track @param {number} roll @param {number} from */
function describe(track, roll, from) {
  if (roll === 0) return `The piece starts on square ${from}. The goal is square ${track.goal}.`;
  const [face, landed, to] = track.steps[roll - 1];
  const opening = `Roll ${roll} of ${track.steps.length}: face ${face}`;
  if (landed === from) return `${opening}, stays on square ${from}.`;
  const move = `${opening} moves ${track.faces[face - 1]} ${landed > from ? "right" : "left"} from square ${from}`;
  if (to === null) return `${move}, off the board.`;
  const arrival = `${move} to ${landed}${to === landed ? "" : `, which sends it to ${to}`}`;
  if (roll === track.losing_roll) return `${arrival}. The goal is now out of reach.`;
  return `${arrival}${to === track.goal ? ", the goal" : ""}.`;
}

/** @param {HTMLElement} game */
function setUp(game) {
  /** @type {Track} */
  const track = JSON.parse(game.dataset.track ?? "");
  const last = track.steps.length;
  game.replaceChildren();
  const controls = add(game, "div", { class: "controls" });
  const caption = add(game, "p", { class: "caption", "aria-live": "polite" });
  const board = new Board(game, track);
  const shading = track.dead_ends.length > 0 ? " Shaded squares are dead ends." : "";
  add(game, "p", { class: "faint" }, `The faces move ${track.faces.join(", ")}.${shading} Step with ← and →.`);

  /** @param {string} label @param {() => number} target */
  const button = (label, target) => add(controls, "button", { type: "button" }, label).addEventListener("click", () => go(target()));
  button("Back", () => current - 1);
  const slider = /** @type {HTMLInputElement} */ (add(controls, "input", { type: "range", min: 0, max: last, "aria-label": "Roll" }));
  button("Next", () => current + 1);
  if (track.losing_roll !== null) button("Losing move", () => track.losing_roll ?? 0);

  let current = 0;
  /** @param {number} roll */
  function go(roll) {
    current = Math.min(Math.max(roll, 0), last);
    const from = track.steps[current - 2]?.[2] ?? track.start;
    const [, landed, to] = track.steps[current - 1] ?? [0, from, from];
    const isLosing = current === track.losing_roll;
    slider.value = String(current);
    board.show(from, landed, to, isLosing);
    caption.textContent = describe(track, current, from);
    caption.classList.toggle("losing", isLosing);
  }

  slider.addEventListener("input", () => go(slider.valueAsNumber));
  // With nothing focused, the arrows go to the first game on the page.
  document.addEventListener("keydown", (event) => {
    const focused = document.activeElement?.closest(".game");
    const target = { ArrowLeft: current - 1, ArrowRight: current + 1, ...(focused && { Home: 0, End: last }) }[event.key];
    if (target === undefined || event.altKey || (focused ?? document.querySelector(".game")) !== game) return;
    event.preventDefault();
    go(target);
  });
  go(track.losing_roll ?? 0);
}

for (const game of document.querySelectorAll("div.game")) setUp(/** @type {HTMLElement} */ (game));

// Shows one game: board, moves and score graph. Text from files only ever goes into textContent.

const SQUARE = 45; // the size of python-chess's pieces
const PIECE_NAMES = { P: "pawn", N: "knight", B: "bishop", R: "rook", Q: "queen", K: "king" };
const GRAPH = { left: 30, width: 525, middle: 75, reach: 70, pawnsToBend: 4 };

const byId = (id) => document.getElementById(id);
const view = { plies: [], positions: [], at: 0, remark: "", flipped: false };

function element(tag, text = "", properties = {}) {
  return Object.assign(document.createElement(tag), { textContent: text }, properties);
}

function shape(tag, attributes, text = "") {
  const node = document.createElementNS(byId("board").namespaceURI, tag);
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
  node.textContent = text;
  return node;
}

function showGame(title, game) {
  const moves = game.moves ? game.moves.split(" ") : [];
  const [scores, depths] = [game.scores.split(" "), game.depths.split(" ")];
  const [, turn, , , , moveNumber] = game.fen.split(" ");
  const firstPly = 2 * ((Number(moveNumber) || 1) - 1) + (turn === "b");
  view.positions = replay(game.fen, moves);
  view.plies = moves.slice(0, view.positions.length - 1).map((san, index) => ({
    san,
    white: (firstPly + index) % 2 === 0,
    number: Math.floor((firstPly + index) / 2) + 1,
    score: scores[index],
    depth: depths[index],
  }));
  const unplayable = moves[view.plies.length];
  view.remark = unplayable ? `The next move, ${unplayable}, cannot be played.` : game.remark;
  byId("game-title").textContent = title;
  drawMoves();
  drawGraph();
  goTo(Math.max(view.plies.findIndex((ply) => ply.score), 0));
}

function goTo(ply) {
  view.at = Math.max(0, Math.min(ply, view.plies.length));
  drawBoard(view.positions[view.at]);
  for (const end of ["x1", "x2"]) byId("cursor").setAttribute(end, graphX(view.at));
  const moves = byId("moves");
  moves.querySelectorAll("button").forEach((button, index) => {
    if (button.classList.toggle("current", index + 1 === view.at)) {
      moves.scrollTop = button.offsetTop - moves.clientHeight / 2;
    }
  });
  const last = view.plies[view.at - 1];
  const note = last?.score ? `${last.san}: ${last.score} for the mover, depth ${last.depth}` : "";
  byId("move-note").textContent = (view.at === view.plies.length && view.remark) || note;
}

function drawBoard({ board, from, to }) {
  const shapes = [];
  for (let square = 0; square < 64; square++) {
    const [file, rank, piece] = [fileOf(square), rankOf(square), board[square]];
    const x = SQUARE * (view.flipped ? 7 - file : file);
    const y = SQUARE * (view.flipped ? rank : 7 - rank);
    const box = { x, y, width: SQUARE, height: SQUARE };
    shapes.push(shape("rect", { ...box, class: (file + rank) % 2 ? "light" : "dark" }));
    if (square === from || square === to) shapes.push(shape("rect", { ...box, class: "moved" }));
    if (x === 0) shapes.push(shape("text", { x: 1, y: y + 9 }, rank + 1));
    if (y === 7 * SQUARE) shapes.push(shape("text", { x: x + 39, y: y + 43 }, "abcdefgh"[file]));
    if (piece) {
      const name = `${isWhite(piece) ? "white" : "black"}-${PIECE_NAMES[piece.toUpperCase()]}`;
      shapes.push(shape("use", { x, y, href: `#${name}` }));
    }
  }
  byId("squares").replaceChildren(...shapes);
}

function drawMoves() {
  const cells = view.plies.flatMap((ply, index) => {
    const button = element("button", ply.san, { onclick: () => goTo(index + 1) });
    const number = element("span", `${ply.number}.`);
    if (ply.white) return [number, button];
    return index ? [button] : [number, element("span"), button];
  });
  byId("moves").replaceChildren(...cells);
}

const graphX = (ply) => GRAPH.left + (GRAPH.width * ply) / Math.max(view.plies.length, 1);
const graphY = (pawns) => GRAPH.middle - GRAPH.reach * Math.tanh(pawns / GRAPH.pawnsToBend);

function pawnsForWhite({ score, white }) {
  const pawns = Number(score.replace(/M.*/, "Infinity"));
  return white ? pawns : -pawns;
}

function drawGraph() {
  const grid = [-6, -3, -1, 0, 1, 3, 6].flatMap((pawns) => [
    shape("line", { x1: GRAPH.left, x2: GRAPH.left + GRAPH.width, y1: graphY(pawns), y2: graphY(pawns) }),
    shape("text", { x: GRAPH.left - 5, y: graphY(pawns) + 4 }, pawns > 0 ? `+${pawns}` : pawns),
  ]);
  const curves = [true, false].map((white) => {
    const points = view.plies.flatMap((ply, index) =>
      ply.white === white && ply.score ? [graphX(index + 1), graphY(pawnsForWhite(ply))] : [],
    );
    return shape("polyline", { points: points.join(" "), class: white ? "by-white" : "by-black" });
  });
  const cursor = shape("line", { id: "cursor", y1: 0, y2: 2 * GRAPH.middle });
  byId("graph").replaceChildren(...grid, ...curves, cursor);
}

byId("start").onclick = () => goTo(0);
byId("back").onclick = () => goTo(view.at - 1);
byId("forward").onclick = () => goTo(view.at + 1);
byId("end").onclick = () => goTo(Infinity);
byId("flip").onclick = () => {
  view.flipped = !view.flipped;
  goTo(view.at);
};
byId("graph").onclick = ({ clientX, clientY }) => {
  const { x } = new DOMPoint(clientX, clientY).matrixTransform(byId("graph").getScreenCTM().inverse());
  goTo(Math.round(((x - GRAPH.left) / GRAPH.width) * view.plies.length));
};
document.addEventListener("keydown", ({ key, target }) => {
  const step = { ArrowLeft: -1, ArrowRight: 1 }[key];
  if (step && !["INPUT", "SELECT"].includes(target.tagName)) goTo(view.at + step);
});

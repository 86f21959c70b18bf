// Draws the entries of outline.py. A branch is built only when it is first unfolded.

const SQUARE = 45; // the size of python-chess's pieces
const PIECE_NAMES = { p: "pawn", n: "knight", b: "bishop", r: "rook", q: "queen", k: "king" };
const SMALL_TREE = 70; // starts wholly unfolded

const byId = (id) => document.getElementById(id);
const trees = JSON.parse(byId("trees").textContent);
const kind = byId("tree").dataset.kind;

const typeset = (text) =>
  text.replace(">=", "≥").replace("<=", "≤").replaceAll("inf", "∞").replace(/-(?=[\d∞M])/g, "−");
const branchesOf = (entry) => [...(entry.children ?? []), ...(entry.cut ?? [])];
const heightOf = (entry) => branchesOf(entry).reduce((most, each) => Math.max(most, 1 + heightOf(each)), 0);
const count = (number, noun) => `${number.toLocaleString("en")} ${noun}${number === 1 ? "" : "s"}`;

function element(tag, className = "", ...content) {
  const node = Object.assign(document.createElement(tag), { className });
  node.append(...content);
  return node;
}

function shape(tag, attributes, ...content) {
  const node = document.createElementNS(byId("pieces").namespaceURI, tag);
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
  node.append(...content);
  return node;
}

function chessBoard(fen) {
  const squares = fen.split(" ")[0].replaceAll("/", "").replace(/\d/g, (run) => " ".repeat(run));
  const board = shape("svg", { viewBox: `0 0 ${8 * SQUARE} ${8 * SQUARE}`, role: "img", "aria-label": fen });
  [...squares].forEach((letter, index) => {
    const [file, row, piece] = [index % 8, Math.floor(index / 8), PIECE_NAMES[letter.toLowerCase()]];
    const [x, y] = [SQUARE * file, SQUARE * row];
    board.append(shape("rect", { x, y, width: SQUARE, height: SQUARE, class: (file + row) % 2 ? "dark" : "light" }));
    if (file === 0) board.append(shape("text", { x: 1, y: y + 9, class: "coordinate" }, 8 - row));
    if (row === 7) board.append(shape("text", { x: x + 39, y: y + 43, class: "coordinate" }, "abcdefgh"[file]));
    if (piece) board.append(shape("use", { x, y, href: `#${letter < "a" ? "white" : "black"}-${piece}` }));
  });
  return board;
}

function ticTacToeBoard(marks) {
  const square = (mark, index) => (mark === "." ? element("span", "free", index + 1) : element("span", "", mark));
  return element("div", "grid", ...[...marks].map(square));
}

const PICTURES = { chess: chessBoard, tictactoe: ticTacToeBoard, tree: (text) => element("code", "", text) };

function notesOn(entry, parent) {
  if (!entry.value) return [`This move was cut: ${parent.why_cut}. Nothing found here could change the choice.`];
  const hidden = entry.player && !entry.children;
  return [
    entry.player ? `${entry.player} chooses here. Value ${entry.value}, from ${count(entry.size, "node")}.` : `A leaf. Value ${entry.value}.`,
    !entry.value.startsWith("=") && "That is only a bound, because moves below were cut.",
    `On the way in, alpha is ${entry.alpha} (what MAX is already sure of) and beta is ${entry.beta} (what MIN is).`,
    entry.why_cut && `${count(entry.cut_count, "move")} cut: ${entry.why_cut}.`,
    (hidden || entry.left_out) && "The tree is large, so this page leaves out moves from here.",
  ].filter(Boolean);
}

function select(button, entry, parent, path) {
  document.querySelector(".selected")?.classList.remove("selected");
  button.classList.add("selected");
  byId("path").textContent = path.join(" ") || "The root";
  byId("picture").replaceChildren(PICTURES[kind](entry.picture));
  byId("notes").replaceChildren(...notesOn(entry, parent).map((note) => element("p", "", typeset(note))));
}

function item(entry, parent, path, startsUnfolded) {
  const cutLabel = kind === "tree" && entry.picture.length < 12 ? entry.picture : "cut";
  const button = element("button", "node", element("span", "", entry.move), typeset(entry.value ?? cutLabel));
  button.classList.toggle("best", Boolean(entry.is_best));
  button.classList.toggle("cut", !entry.value);
  button.classList.toggle("cuts", Boolean(entry.cut_count));
  button.onclick = () => select(button, entry, parent, path);
  if (!entry.children) return element("li", "", button);

  const [toggle, list] = [element("button", "toggle"), element("ul")];
  function setUnfolded(isUnfolded) {
    if (isUnfolded && !list.firstChild) {
      list.append(...branchesOf(entry).map((each) => item(each, entry, [...path, each.move], startsUnfolded)));
    }
    list.hidden = !isUnfolded;
    toggle.textContent = isUnfolded ? "−" : "+";
    toggle.setAttribute("aria-expanded", isUnfolded);
  }
  toggle.dataset.ply = path.length;
  toggle.setAttribute("aria-label", `Moves after ${entry.move}`);
  toggle.onclick = () => setUnfolded(list.hidden);
  setUnfolded(startsUnfolded(entry));
  return element("li", "", button, toggle, list);
}

// Unfolds the shallowest folded level, or folds the deepest unfolded one.
function turnLevel(isUnfolded, choose) {
  const toggles = [...document.querySelectorAll(`.toggle[aria-expanded=${isUnfolded}]`)];
  const visible = toggles.filter((toggle) => !toggle.closest("[hidden]"));
  const ply = choose(...visible.map((toggle) => toggle.dataset.ply));
  for (const toggle of visible) if (Number(toggle.dataset.ply) === ply) toggle.click();
}

function draw() {
  const root = trees[document.querySelector("[name=method]:checked").value];
  const players = root.player === "MIN" ? ["MIN", "MAX"] : ["MAX", "MIN"];
  const levels = Array.from({ length: heightOf(root) + 1 }, (_, ply) => element("span", "", players[ply % 2]));
  byId("levels").replaceChildren(...levels);
  byId("tree").replaceChildren(item(root, null, [], (entry) => entry.is_best || root.size <= SMALL_TREE));
  byId("tree").querySelector(".node").click();
}

for (const radio of document.getElementsByName("method")) radio.onchange = draw;
byId("unfold").onclick = () => turnLevel(false, Math.min);
byId("fold").onclick = () => turnLevel(true, Math.max);
draw();

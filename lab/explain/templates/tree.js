// Draws the entries of outline.py as they stand at one step of the search.
// A branch is built only when it is first unfolded.

const SMALL_TREE = 70; // starts wholly unfolded

const trees = JSON.parse(byId("trees").textContent);
const kind = byId("tree").dataset.kind;
const view = { steps: [], at: 0, items: new Map(), unfoldedOnTheWay: [] }; // `items` are by entry

const typeset = (text) =>
  text.replace(">=", "≥").replace("<=", "≤").replaceAll("inf", "∞").replace(/-(?=[\d∞M])/g, "−");
const branchesOf = (entry) => [...(entry.children ?? []), ...(entry.cut ?? [])];
const heightOf = (entry) => branchesOf(entry).reduce((most, each) => Math.max(most, 1 + heightOf(each)), 0);
const stackOf = (frame) => (frame ? [...stackOf(frame.above), frame] : []);
const method = () => document.querySelector("[name=method]:checked").value;
const isOver = () => view.at === view.steps.length - 1;

function chessBoard(fen) {
  const board = new Chessboard();
  board.draw({ board: boardFromFen(fen) });
  return board.svg;
}

function ticTacToeBoard(marks) {
  const square = (mark, index) => (mark === "." ? element("span", { className: "free" }, index + 1) : element("span", {}, mark));
  return element("div", { className: "grid" }, ...[...marks].map(square));
}

const PICTURES = { chess: chessBoard, tictactoe: ticTacToeBoard, tree: (text) => element("code", {}, text) };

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

function select(entry) {
  const { button, parent, path } = view.items.get(entry);
  document.querySelector(".selected")?.classList.remove("selected");
  button.classList.add("selected");
  byId("path").textContent = path.join(" ") || "The root";
  byId("picture").replaceChildren(PICTURES[kind](entry.picture));
  const notes = view.at >= entry.doneAt ? notesOn(entry, parent) : [];
  byId("notes").replaceChildren(...notes.map((note) => element("p", {}, typeset(note))));
}

// A node shows nothing until the search reaches it, then its window, and at last its value.
function paint(entry) {
  const { button } = view.items.get(entry);
  const isDone = view.at >= entry.doneAt;
  const frame = !isDone && stackOf(view.steps[view.at].frame).find((each) => each.entry === entry);
  const cutLabel = kind === "tree" && entry.picture.length < 12 ? entry.picture : "cut";
  const window = frame && (method() === "minimax" ? frame.best : `[${frame.alpha}, ${frame.beta}]`);
  const label = typeset(isDone ? (entry.value ?? cutLabel) : window || "");
  const hasCut = entry.cut_count && view.at >= (entry.cut?.[0] ?? entry).doneAt;
  const classes = { best: entry.is_best && isOver(), cut: isDone && !entry.value, cuts: hasCut, open: frame, waiting: !isDone && !frame };
  for (const [name, isOn] of Object.entries(classes)) button.classList.toggle(name, Boolean(isOn));
  if (button.lastChild.textContent !== label) button.lastChild.textContent = label;
}

function item(entry, parent, path, startsUnfolded) {
  const button = element("button", { className: "node", onclick: () => select(entry) }, element("span", {}, entry.move), element("span"));
  const [toggle, list] = [element("button", { className: "toggle" }), element("ul")];
  view.items.set(entry, { button, parent, path, list, setUnfolded });
  paint(entry);
  if (!entry.children) return element("li", {}, button);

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
  return element("li", {}, button, toggle, list);
}

// Unfolds the shallowest folded level, or folds the deepest unfolded one.
function turnLevel(isUnfolded, choose) {
  const toggles = [...document.querySelectorAll(`.toggle[aria-expanded=${isUnfolded}]`)];
  const visible = toggles.filter((toggle) => !toggle.closest("[hidden]"));
  const ply = choose(...visible.map((toggle) => toggle.dataset.ply));
  for (const toggle of visible) if (Number(toggle.dataset.ply) === ply) toggle.click();
}

// Unfolds the way to the node that the search is at, and folds again what it has left.
function follow(stack) {
  for (const { setUnfolded } of view.unfoldedOnTheWay.splice(0)) setUnfolded(false);
  for (const { entry } of stack) {
    const node = view.items.get(entry);
    if (!node.list.hidden) continue;
    node.setUnfolded(true);
    view.unfoldedOnTheWay.push(node);
  }
}

// Scrolls the drawing alone, so that the buttons stay under the pointer.
function reveal(button) {
  const [box, node] = [byId("drawing"), button].map((each) => each.getBoundingClientRect());
  const margin = 48;
  const beyond = (low, high) => Math.min(node[low] - box[low] - margin, 0) || Math.max(node[high] - box[high] + margin, 0);
  byId("drawing").scrollBy(beyond("left", "right"), beyond("top", "bottom"));
}

function drawStack(stack, { changed = [], isCutOff }) {
  const rows = stack.filter(({ entry }) => entry.player).map((frame) => {
    const cell = (name) => {
      const node = element("td", { className: name === "best" ? "" : "window" }, typeset(frame[name]));
      if (frame === stack.at(-1) && changed.includes(name)) node.classList.add("changed");
      if (frame === stack.at(-1) && isCutOff && name !== "best") node.classList.add("closed");
      return node;
    };
    const { move, player } = frame.entry;
    return element("tr", {}, element("td", {}, move), element("td", { className: "text" }, player), ...["alpha", "beta", "best"].map(cell));
  });
  byId("frames").replaceChildren(...rows);
  byId("stack").hidden = isOver();
}

const nextCutOff = () => view.steps.findIndex((step, index) => index > view.at && step.isCutOff);

function goTo(at) {
  view.at = Math.max(0, Math.min(at, view.steps.length - 1));
  const step = view.steps[view.at];
  const stack = stackOf(step.frame);
  follow(stack);
  for (const entry of view.items.keys()) paint(entry);
  select(step.frame.entry);
  reveal(view.items.get(step.isCutOff ? step.frame.entry.cut[0] : step.frame.entry).button);
  drawStack(stack, step);
  Object.assign(byId("story"), { textContent: typeset(step.story), className: step.isCutOff ? "cut-off" : "" });
  Object.assign(byId("slider"), { max: view.steps.length - 1, value: view.at });
  byId("step").textContent = `Step ${(view.at + 1).toLocaleString("en")} of ${view.steps.length.toLocaleString("en")}`;
  byId("back").disabled = view.at === 0;
  byId("forward").disabled = byId("end").disabled = isOver();
  byId("next-cut").disabled = nextCutOff() < 0;
}

function draw() {
  const root = trees[method()];
  const steps = stepsOf(root, method() !== "minimax");
  Object.assign(view, { steps, at: steps.length - 1, items: new Map(), unfoldedOnTheWay: [] });
  const players = root.player === "MIN" ? ["MIN", "MAX"] : ["MAX", "MIN"];
  const levels = Array.from({ length: heightOf(root) + 1 }, (_, ply) => element("span", {}, players[ply % 2]));
  byId("levels").replaceChildren(...levels);
  byId("tree").replaceChildren(item(root, null, [], (entry) => entry.is_best || root.size <= SMALL_TREE));
  byId("stack").className = method();
  goTo(view.at);
}

const CONTROLS = [
  ["start", "Home", () => goTo(0)],
  ["back", "ArrowLeft", () => goTo(view.at - 1)],
  ["forward", "ArrowRight", () => goTo(view.at + 1)],
  ["next-cut", "c", () => goTo(Math.max(nextCutOff(), view.at))],
  ["end", "End", () => goTo(Infinity)],
];
for (const [id, key, action] of CONTROLS) {
  byId(id).onclick = action;
  onKeys({ [key]: action });
}
for (const radio of document.getElementsByName("method")) radio.onchange = draw;
byId("slider").oninput = ({ target }) => goTo(target.valueAsNumber);
byId("unfold").onclick = () => turnLevel(false, Math.min);
byId("fold").onclick = () => turnLevel(true, Math.max);
draw();

// Asks the server for the state of the match, draws it, and goes on to the report at the end.

const SECONDS_BETWEEN_TICKS = 0.1;

const cards = new Map(); // by worker, so that a board keeps its place from game to game
const sprtGraph = new Graph("The path of the SPRT");
let shownStandings = "";

function clockText(seconds) {
  const tenths = Math.floor(10 * Math.max(seconds, 0));
  const text = `${Math.floor(tenths / 600)}:${((tenths % 600) / 10).toFixed(1).padStart(4, "0")}`;
  return tenths < 600 ? text : text.slice(0, -2);
}

class GameCard {
  article = byId("card").content.firstElementChild.cloneNode(true);
  #board = new Chessboard();
  #graph = new Graph("Scores in White's favour");
  #panels = [".white", ".black"].map((colour) => this.article.querySelector(colour));

  constructor() {
    this.#panels[0].before(this.#board.svg);
    this.article.append(this.#graph.svg);
    byId("cards").append(this.article);
  }

  draw({ number, fen, plies, sides }, age) {
    const positions = replay(fen, plies.map((ply) => ply.san));
    const last = positions.at(-2);
    const move = last ? `, after ${last.number}${last.white ? "." : "..."} ${plies[positions.length - 2].san}` : "";
    this.article.querySelector("h2").textContent = `Game ${number}${move}`;
    this.#board.draw(positions.at(-1));
    this.#graph.draw(scorePlot(plies.map((ply, index) => ({ ...ply, white: positions[index]?.white }))));
    sides.forEach(({ name, score, depth, line, thinking }, index) => {
      const panel = this.#panels[index];
      panel.classList.toggle("thinking", thinking !== null);
      Object.assign(panel.querySelector(".name"), { textContent: name, title: name });
      Object.assign(panel.querySelector(".line"), { textContent: line, title: line });
      panel.querySelector(".score").textContent = score ? `${score}, depth ${depth}` : "";
    });
    Object.assign(this, { sides, toldAt: performance.now() - 1000 * age });
    this.article.classList.remove("over");
    this.tick();
  }

  freeze() {
    this.article.classList.add("over");
  }

  // A side without a clock shows how long it has thought about this move.
  tick() {
    if (this.article.classList.contains("over")) return;
    this.sides.forEach(({ left, thinking }, index) => {
      const spent = thinking === null ? 0 : thinking + (performance.now() - this.toldAt) / 1000;
      this.#panels[index].querySelector(".clock").textContent = clockText(left === null ? spent : left - spent);
    });
  }
}

function drawGames(games, age) {
  for (const card of cards.values()) card.freeze();
  for (const game of games) {
    if (!cards.has(game.worker)) cards.set(game.worker, new GameCard());
    cards.get(game.worker).draw(game, age);
  }
  byId("no-games").hidden = cards.size > 0;
}

function drawSprt({ title, lower, upper, points }) {
  const llrs = [lower, upper, ...points.map(([, llr]) => llr)];
  const [low, high] = [Math.min(...llrs), Math.max(...llrs)];
  const height = (llr) => (2 * (llr - low)) / (high - low) - 1;
  const [games, llr] = points.at(-1);
  byId("sprt").hidden = false;
  byId("sprt-title").textContent = `SPRT of ${title}: LLR ${llr.toFixed(2)}`;
  sprtGraph.draw({
    length: games,
    rules: [
      { y: height(upper), label: "pass", kind: "pass" },
      { y: height(0), label: 0 },
      { y: height(lower), label: "fail", kind: "fail" },
    ],
    curves: [{ points: points.map(([x, y]) => [x, height(y)]), kind: "llr" }],
  });
}

function drawStandings(standings) {
  if (shownStandings === JSON.stringify(standings)) return;
  shownStandings = JSON.stringify(standings);
  const { verdict, tables = "", sprt } = standings;
  byId("verdict").textContent = verdict;
  byId("tables").innerHTML = tables; // the report's own template has escaped the names
  if (sprt) drawSprt(sprt);
}

function showTrouble(trouble) {
  Object.assign(byId("trouble"), { textContent: trouble, hidden: !trouble });
  Object.assign(byId("status"), { textContent: trouble ? "Offline" : "Live", className: trouble ? "lost" : "" });
  if (trouble) drawGames([]);
}

async function look() {
  const response = await fetch("state").catch(() => null);
  const text = await response?.text().catch(() => "");
  if (response?.ok && text) {
    const { running, games, age, standings } = JSON.parse(text);
    if (!running) return location.reload(); // the same address now has the report
    showTrouble("");
    drawGames(games, age);
    drawStandings(standings);
  } else {
    showTrouble(text || "The page is no longer served. A match that has ended has report.html in its folder.");
  }
  setTimeout(look, 1000 * SECONDS_BETWEEN_LOOKS);
}

byId("sprt").append(sprtGraph.svg);
setInterval(() => cards.forEach((card) => card.tick()), 1000 * SECONDS_BETWEEN_TICKS);
look();

// Steps through one game in viewer.html: board, moves, graph and FEN.

class Viewer {
  board = new Chessboard();
  graph = new Graph("The course of the game", (at) => this.goTo(at));
  positions = [];
  plies = []; // what `load` was given, with `white` and `number`
  at = 0; // how many plies are on the board

  // `onStep` is called after each step, and may draw more.
  constructor(onStep) {
    this.onStep = onStep;
    byId("board").append(this.board.svg);
    byId("graph").append(this.graph.svg);
    const controls = [
      ["start", "Home", () => this.goTo(0)],
      ["back", "ArrowLeft", () => this.goTo(this.at - 1)],
      ["forward", "ArrowRight", () => this.goTo(this.at + 1)],
      ["end", "End", () => this.goTo(Infinity)],
      ["flip", "f", () => this.flip()],
    ];
    for (const [id, key, action] of controls) {
      byId(id).onclick = action;
      onKeys({ [key]: action });
    }
    byId("copy-fen").onclick = () => this.#copyFen();
  }

  // A ply has `san`, and may have a `glyph` and a `kind`, which is its class.
  load(title, fen, plies) {
    this.positions = replay(fen, plies.map((ply) => ply.san));
    this.plies = this.positions.slice(0, -1).map(({ white, number }, index) => ({ ...plies[index], white, number }));
    const cells = this.plies.flatMap(({ san, glyph = "", kind, white, number }, index) => {
      const button = element("button", { className: kind ?? "", onclick: () => this.goTo(index + 1) }, san + glyph);
      const label = element("span", {}, `${number}.`);
      if (white) return [label, button];
      return index ? [button] : [label, element("span"), button];
    });
    byId("moves").replaceChildren(...cells);
    byId("game-title").textContent = title;
  }

  goTo(at) {
    if (!this.positions.length) return;
    this.show(at);
    this.onStep();
  }

  show(at) {
    this.at = Math.max(0, Math.min(at, this.plies.length));
    this.showPosition(this.positions[this.at]);
    this.graph.pointAt(this.at);
    const moves = byId("moves");
    moves.querySelectorAll("button").forEach((button, index) => button.classList.toggle("current", index + 1 === this.at));
    moves.scrollTop = (moves.querySelector(".current")?.offsetTop ?? 0) - moves.clientHeight / 2;
  }

  // The position need not be one of the game's.
  showPosition(position, marks = {}) {
    this.shown = [position, marks];
    this.board.draw(position, marks);
    byId("fen").value = fenOf(position);
    byId("copy-fen").textContent = "Copy FEN";
  }

  flip() {
    this.board.flipped = !this.board.flipped;
    if (this.shown) this.board.draw(...this.shown);
  }

  async #copyFen() {
    try {
      await navigator.clipboard.writeText(byId("fen").value);
      byId("copy-fen").textContent = "Copied";
    } catch {
      byId("fen").select(); // a page from a plain HTTP server has no clipboard
    }
  }
}

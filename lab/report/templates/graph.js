// The graph of every page: a game's scores, a player's winning chances, or the path of an SPRT.

class Graph {
  static LEFT = 40; // pixels for the labels
  static MARGIN = 9;
  svg = shape("svg", { class: "graph", role: "img" });
  #plot = null;
  #cursor = null;

  // `onPick` is told the whole x nearest to a click.
  constructor(label, onPick = null) {
    this.svg.setAttribute("aria-label", label);
    new ResizeObserver(() => this.#render()).observe(this.svg); // so that text keeps its size
    if (!onPick) return;
    this.svg.classList.add("clickable");
    this.svg.onclick = ({ clientX }) => {
      const share = (clientX - this.svg.getBoundingClientRect().left - Graph.LEFT) / this.#width();
      onPick(Math.round(share * this.#plot.length));
    };
  }

  // x runs from 0 to `length`, and y from -1 to 1. Each part has a `kind`, which is its class:
  // rules have `y` and `label`, curves have `points` of [x, y], and marks have `x` and `y`.
  draw({ length, rules, curves, marks = [] }) {
    this.#plot = { length, rules, curves, marks };
    this.#render();
  }

  pointAt(x) {
    this.#cursor = x;
    this.#render();
  }

  #width() {
    return this.svg.clientWidth - Graph.LEFT - Graph.MARGIN;
  }

  #render() {
    if (!this.#plot) return;
    const { length, rules, curves, marks } = this.#plot;
    const [width, middle] = [this.#width(), this.svg.clientHeight / 2];
    const across = (x) => Graph.LEFT + (width * x) / Math.max(length, 1);
    const down = (y) => middle - y * (middle - Graph.MARGIN);
    const line = (x1, y1, x2, y2, kind) =>
      shape("line", { x1: across(x1), y1: down(y1), x2: across(x2), y2: down(y2), class: kind });
    this.svg.replaceChildren(
      ...rules.flatMap(({ y, label, kind = "" }) => [
        line(0, y, Math.max(length, 1), y, kind),
        shape("text", { x: Graph.LEFT - 5, y: down(y) + 4, class: kind }, label),
      ]),
      ...curves.map(({ points, kind }) =>
        shape("polyline", { points: points.map(([x, y]) => [across(x), down(y)]).join(" "), class: kind }),
      ),
      ...(this.#cursor === null ? [] : [line(this.#cursor, -1, this.#cursor, 1, "cursor")]),
      ...marks.map(({ x, y, kind }) => shape("circle", { cx: across(x), cy: down(y), r: 4, class: kind })),
    );
  }
}

// Plots what each side's engine thought. A ply's `score` is the mover's, as "+0.31" or "-M4".
function scorePlot(plies) {
  const height = (pawns) => Math.tanh(pawns / 4); // bent, so that a won game leaves room for the rest
  const curve = (white) => ({
    kind: white ? "by-white" : "by-black",
    points: plies.flatMap((ply, index) => {
      if (ply.white !== white || !ply.score) return [];
      return [[index + 1, height(Number(ply.score.replace(/M.*/, "Infinity")) * (white ? 1 : -1))]];
    }),
  });
  const rules = [-6, -2, 0, 2, 6].map((pawns) => ({ y: height(pawns), label: pawns > 0 ? `+${pawns}` : pawns }));
  return { length: plies.length, rules, curves: [curve(true), curve(false)] };
}

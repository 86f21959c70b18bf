// The chessboard of every page. It draws 64 FEN letters or "", from a1 to h8.

const SQUARE = 45; // the size of python-chess's pieces
const PIECE_NAMES = { P: "pawn", N: "knight", B: "bishop", R: "rook", Q: "queen", K: "king" };

const fileOf = (square) => square % 8;
const rankOf = (square) => Math.floor(square / 8);
const fileNamed = (letter) => "abcdefgh".indexOf(letter);
const squareNamed = (name) => fileNamed(name[0]) + 8 * (name[1] - 1);
const nameOf = (square) => "abcdefgh"[fileOf(square)] + (rankOf(square) + 1);
const isWhite = (piece) => piece < "a";

function boardFromFen(fen) {
  const ranks = fen.split(" ")[0].split("/").reverse().join("");
  return [...ranks].flatMap((letter) => (letter > "8" ? letter : Array(Number(letter) || 0).fill("")));
}

class Chessboard {
  svg = shape("svg", { class: "board", viewBox: `0 0 ${8 * SQUARE} ${8 * SQUARE}`, role: "img", "aria-label": "Board" });
  flipped = false;

  // `from` and `to` are tinted. An arrow has `from`, `to` and a `kind`, which is its class.
  draw({ board, from, to }, { arrows = [], targets = [] } = {}) {
    const shapes = board.slice(0, 64).flatMap((piece, square) => this.#square(square, piece, square === from || square === to));
    const dots = targets.map((square) => {
      const { x, y } = this.#corner(square);
      return shape("circle", { cx: x + SQUARE / 2, cy: y + SQUARE / 2, r: 7, class: "target" });
    });
    this.svg.replaceChildren(...shapes, ...dots, ...arrows.map((arrow) => this.#arrow(arrow)));
  }

  squareAt({ clientX, clientY }) {
    const { x, y } = new DOMPoint(clientX, clientY).matrixTransform(this.svg.getScreenCTM().inverse());
    const [column, row] = [x, y].map((place) => Math.floor(place / SQUARE));
    if (Math.min(column, row) < 0 || Math.max(column, row) > 7) return null;
    return this.flipped ? 8 * row + 7 - column : 8 * (7 - row) + column;
  }

  #corner(square) {
    const [file, rank] = [fileOf(square), rankOf(square)];
    return { x: SQUARE * (this.flipped ? 7 - file : file), y: SQUARE * (this.flipped ? rank : 7 - rank) };
  }

  #square(square, piece, isTinted) {
    const { x, y } = this.#corner(square);
    const [box, name] = [{ x, y, width: SQUARE, height: SQUARE }, nameOf(square)];
    const shade = (fileOf(square) + rankOf(square)) % 2 ? "light" : "dark";
    const drawing = `#${isWhite(piece) ? "white" : "black"}-${PIECE_NAMES[piece.toUpperCase()]}`;
    return [
      shape("rect", { ...box, class: shade, "data-square": name }),
      isTinted && shape("rect", { ...box, class: "moved" }),
      x === 0 && shape("text", { x: 1, y: y + 9 }, name[1]),
      y === 7 * SQUARE && shape("text", { x: x + 39, y: y + 43 }, name[0]),
      piece && shape("use", { x, y, href: drawing }),
    ].filter(Boolean);
  }

  #arrow({ from, to, kind }) {
    const [tail, tip] = [this.#corner(from), this.#corner(to)];
    const length = Math.hypot(tip.x - tail.x, tip.y - tail.y);
    const degrees = (Math.atan2(tip.y - tail.y, tip.x - tail.x) * 180) / Math.PI;
    return shape("path", {
      d: `M10 -4H${length - 18}V-12L${length} 0L${length - 18} 12V4H10Z`,
      transform: `translate(${tail.x + SQUARE / 2} ${tail.y + SQUARE / 2}) rotate(${degrees})`,
      class: `arrow ${kind}`,
      "data-move": nameOf(from) + nameOf(to),
    });
  }
}

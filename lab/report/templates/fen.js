// Reads and writes a position: `board`, `white` to move, the squares of the `castlers` (the rooks
// that may still castle), the `passed` square of a double push, `quietPlies` and the move `number`.

const backRank = (white) => Array.from({ length: 8 }, (_, file) => (white ? file : 56 + file));

// X-FEN's K and Q are the outermost rooks. Any other is named by its file.
function outermostRook(board, white, long) {
  const rooks = backRank(white).filter((square) => board[square] === coloured("R", white));
  return rooks.at(long ? 0 : -1);
}

function positionFromFen(fen) {
  const [, turn, rights = "-", passed = "-", quietPlies, number] = fen.trim().split(/\s+/);
  const board = boardFromFen(fen.trim());
  const castlers = [...rights.replace(/[^a-hkq]/gi, "")].map((letter) => {
    const [white, side] = [isWhite(letter), letter.toLowerCase()];
    return "kq".includes(side) ? outermostRook(board, white, side === "q") : backRank(white)[fileNamed(side)];
  });
  return {
    board,
    white: turn !== "b",
    castlers: castlers.filter((square) => square !== undefined),
    passed: /^[a-h][36]$/.test(passed) ? squareNamed(passed) : null,
    quietPlies: Number(quietPlies) || 0,
    number: Number(number) || 1,
  };
}

function castlingRights({ board, castlers }) {
  const letters = [true, false].flatMap((white) =>
    backRank(white).reverse().filter((rook) => castlers.includes(rook)).map((rook) => {
      const long = rook < board.indexOf(coloured("K", white));
      const letter = rook === outermostRook(board, white, long) ? "KQ"[Number(long)] : nameOf(rook)[0].toUpperCase();
      return coloured(letter, white);
    }),
  );
  return letters.join("") || "-";
}

function enPassantSquare({ board, white, passed }) {
  if (passed === null) return "-";
  const name = nameOf(passed);
  const canTake = [..."abcdefgh"].some((file) => file !== name[0] && playSan(board, white, `${file}x${name}`));
  return canTake ? name : "-";
}

function fenOf(position) {
  const ranks = backRank(true).map((rank) => position.board.slice(8 * rank, 8 * rank + 8).map((piece) => piece || " ").join(""));
  const placement = ranks.reverse().join("/").replace(/ +/g, (run) => run.length);
  const { white, quietPlies, number } = position;
  return [placement, white ? "w" : "b", castlingRights(position), enPassantSquare(position), quietPlies, number].join(" ");
}

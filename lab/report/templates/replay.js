// Turns a game's SAN into positions.
// The moves are taken to be legal: all that is worked out is which piece made each one.

const SAN = /^([KQRBN]?)([a-h]?)([1-8]?)[-x:]?([a-h])([1-8])=?([QRBN]?)/;
const CASTLING = /^[O0]-[O0](-[O0])?/;

const coloured = (kind, white) => (white ? kind : kind.toLowerCase());

function attacks(board, from, to) {
  const files = fileOf(to) - fileOf(from);
  const ranks = rankOf(to) - rankOf(from);
  const kind = board[from].toUpperCase();
  if (kind === "P") return Math.abs(files) === 1 && ranks === (isWhite(board[from]) ? 1 : -1);
  if (kind === "N") return Math.abs(files * ranks) === 2;
  if (kind === "K") return Math.max(Math.abs(files), Math.abs(ranks)) === 1;
  const straight = (files === 0) !== (ranks === 0);
  const diagonal = files !== 0 && Math.abs(files) === Math.abs(ranks);
  if (!((straight && kind !== "B") || (diagonal && kind !== "R"))) return false;
  const step = 8 * Math.sign(ranks) + Math.sign(files);
  for (let square = from + step; square !== to; square += step) {
    if (board[square]) return false;
  }
  return true;
}

function pawnAdvances(board, from, to) {
  const step = isWhite(board[from]) ? 8 : -8;
  return to === from + step || (to === from + 2 * step && !board[from + step]);
}

function inCheck(board, white) {
  const king = board.indexOf(coloured("K", white));
  return board.some((piece, from) => piece && isWhite(piece) !== white && attacks(board, from, king));
}

// In Chess960 the rook is the nearest one on that side, since the king's way must be clear.
function castle(board, white, long) {
  const corner = white ? 0 : 56;
  const king = board.indexOf(coloured("K", white));
  const rookLetter = coloured("R", white);
  const rook = long ? board.lastIndexOf(rookLetter, king) : board.indexOf(rookLetter, king);
  if (rankOf(king) !== rankOf(corner) || rankOf(rook) !== rankOf(corner)) return null;
  const after = [...board];
  const to = corner + (long ? 2 : 6);
  after[king] = after[rook] = "";
  after[to] = board[king];
  after[corner + (long ? 3 : 5)] = rookLetter;
  return { board: after, from: king, to };
}

function playSan(board, white, san) {
  if (san === "--") return { board };
  const castling = CASTLING.exec(san);
  if (castling) return castle(board, white, Boolean(castling[1]));
  const parts = SAN.exec(san);
  if (!parts) return null;
  const [, kind, fromFile, fromRank, toFile, toRank, promotion] = parts;
  const to = squareNamed(toFile + toRank);
  const pawnTakes = !kind && fromFile && fromFile !== toFile;
  const reaches = kind || pawnTakes ? attacks : pawnAdvances;
  for (let from = 0; from < 64; from++) {
    if (board[from] !== coloured(kind || "P", white) || !reaches(board, from, to)) continue;
    if (fromFile && fileOf(from) !== fileNamed(fromFile)) continue;
    if (fromRank && rankOf(from) !== fromRank - 1) continue;
    const after = [...board];
    if (pawnTakes && !board[to]) after[8 * rankOf(from) + fileOf(to)] = ""; // en passant
    after[to] = promotion ? coloured(promotion, white) : board[from];
    after[from] = "";
    if (!inCheck(after, white)) return { board: after, from, to };
  }
  return null;
}

function positionAfter(before, san) {
  const played = playSan(before.board, before.white, san);
  if (!played) return null;
  const { board, from, to } = played;
  const kind = before.board[from]?.toUpperCase();
  const hasTaken = board.filter(Boolean).length < before.board.filter(Boolean).length;
  const hasMovedKing = (rook) => kind === "K" && backRank(before.white).includes(rook);
  return {
    ...played,
    white: !before.white,
    castlers: before.castlers.filter((rook) => rook !== from && rook !== to && !hasMovedKing(rook)),
    passed: kind === "P" && Math.abs(to - from) === 16 ? (from + to) / 2 : null,
    quietPlies: kind === "P" || hasTaken ? 0 : before.quietPlies + 1,
    number: before.number + (before.white ? 0 : 1),
  };
}

// One position more than there are moves, or fewer if a move cannot be played.
function replay(fen, moves) {
  const positions = [positionFromFen(fen)];
  for (const san of moves) {
    const position = positionAfter(positions.at(-1), san);
    if (!position) break;
    positions.push(position);
  }
  return positions;
}

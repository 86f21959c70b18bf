// Reads a game as match.py packs it, and writes it as PGN again.

const ROSTER = { Event: "?", Site: "?", Date: "????.??.??", Round: "?", White: "?", Black: "?", Result: "*" };
const LINE_WIDTH = 79;

function pliesOf(game) {
  const [scores, depths, seconds] = [game.scores, game.depths, game.seconds].map((column) => column.split(" "));
  const moves = game.moves ? game.moves.split(" ") : [];
  return moves.map((san, ply) => ({ san, score: scores[ply], depth: depths[ply], seconds: seconds[ply] }));
}

function tagLines(tags) {
  return Object.entries({ ...ROSTER, ...tags }).map(
    ([name, value]) => `[${name} "${value.replace(/["\\]/g, "\\$&").replace(/[\r\n]/g, " ")}"]`,
  );
}

function pgnOf(game) {
  const [start, plies] = [positionFromFen(game.fen), pliesOf(game)];
  const words = plies.map(({ san, score, depth, seconds }, index) => {
    const ply = 2 * start.number + (start.white ? 0 : 1) + index;
    const number = ply % 2 === 0 ? `${ply / 2}. ` : index ? "" : `${start.number}... `;
    const search = [depth ? `${score}/${depth}` : score, seconds && `${seconds}s`].filter(Boolean).join(" ");
    const comment = (index === plies.length - 1 && game.remark) || (index < game.bookPlies ? "book" : search);
    return number + san + (comment && ` {${comment}}`);
  });
  const lines = [];
  for (const word of [...words, game.tags.Result]) {
    if (lines.length && lines.at(-1).length + word.length < LINE_WIDTH) lines.push(`${lines.pop()} ${word}`);
    else lines.push(word);
  }
  return [...tagLines(game.tags), "", ...lines, "", ""].join("\n");
}

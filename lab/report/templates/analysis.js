// Shows one analysed game at a time, as analysis.py packs them.

const packedGames = JSON.parse(byId("games").textContent);
const rows = [...document.querySelectorAll("#listing tr")];
const viewer = new Viewer(drawComment);
const opened = { place: 0, game: null };

async function openGame(place) {
  opened.place = place;
  const game = await unpack(packedGames[place]);
  if (opened.place !== place) return;
  opened.game = game;
  rows.forEach((row, index) => row.classList.toggle("current", index === place));
  viewer.board.flipped = game.flipped;
  viewer.load(rows.length ? `Game ${game.number}: ${game.title}` : "", game.fen, game.plies);
  viewer.graph.draw(chancesPlot(game));
  const tableRow = (cells, index) => element("tr", {}, ...cells.map((cell) => element(index ? "td" : "th", {}, cell)));
  byId("accuracy").replaceChildren(...game.table.map(tableRow));
  listExercises();
  viewer.goTo(0);
}

function chancesPlot(game) {
  const points = [game, ...game.plies].map(({ chances }, ply) => [ply, chances / 50 - 1]);
  return {
    length: game.plies.length,
    rules: [0, 25, 50, 75, 100].map((chances) => ({ y: chances / 50 - 1, label: `${chances}%` })),
    curves: [{ points, kind: "chances" }],
    marks: game.plies.flatMap(({ kind }, index) => (kind ? [{ x: index + 1, y: points[index + 1][1], kind }] : [])),
  };
}

// The move of this number as it was played, and the best one if that is another.
function arrowsOf(ply) {
  const { kind, bestLine } = viewer.plies[ply - 1];
  const played = { ...viewer.positions[ply], kind: `played ${kind ?? ""}` };
  return bestLine ? [played, { ...positionAfter(viewer.positions[ply - 1], bestLine[0]), kind: "best" }] : [played];
}

function say(note, className = "") {
  Object.assign(byId("note"), { textContent: note, className });
}

// Each move of the line is a button that puts it on the board.
function drawBestLine(ply) {
  const { bestLine, bestScore } = viewer.plies[ply - 1];
  const positions = replay(fenOf(viewer.positions[ply - 1]), bestLine);
  const buttons = bestLine.map((san, index) => {
    const { white, number } = positions[index];
    const onclick = ({ target }) => {
      for (const button of buttons) button.classList.toggle("current", button === target);
      viewer.showPosition(positions[index + 1]);
    };
    return element("button", { onclick }, white ? `${number}. ${san}` : index ? san : `${number}... ${san}`);
  });
  byId("line").replaceChildren(`Best (${bestScore}): `, ...buttons);
}

function drawComment() {
  leaveExercise();
  const last = viewer.plies[viewer.at - 1];
  say(last?.note ?? "Step through the game, click the graph, or try the exercises.");
  byId("line").replaceChildren(last ? "That is the best move." : "");
  if (last) viewer.showPosition(viewer.positions[viewer.at], { arrows: arrowsOf(viewer.at) });
  if (last?.bestLine) drawBestLine(viewer.at);
}

rows.forEach((row, place) => {
  row.onclick = () => openGame(place);
  row.onkeydown = ({ key }) => key === "Enter" && openGame(place);
});
byId("download-game").onclick = () => download(`game-${opened.game.number}-analysed.pgn`, opened.game.pgn);

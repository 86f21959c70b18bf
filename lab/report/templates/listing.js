// The report's list of games: filtered, and a page at a time, so that its length costs nothing.

const ROWS_PER_PAGE = 18;

const packed = JSON.parse(byId("games").textContent);
const games = packed.listing
  .map(([number, ...columns], place) => {
    const [white, black, result, ending] = columns.slice(0, 4).map((word) => packed.words[word]);
    const winner = { "1-0": `won by ${white}`, "0-1": `won by ${black}` }[result] ?? "draw";
    return { number, place, white, black, result, ending, winner, moves: Math.ceil(columns[4] / 2) };
  })
  .sort((one, other) => one.number - other.number);
const list = { games, page: 0, current: null, remark: "" };
const viewer = new Viewer(drawNote);

const batchOf = ({ place }) => Math.floor(place / packed.perBatch);

// Each batch is unpacked once, however many of its games are wanted.
async function contentsOf(wanted) {
  const batches = [];
  for (const batch of new Set(wanted.map(batchOf))) batches[batch] = await unpack(packed.batches[batch]);
  return wanted.map((game) => batches[batchOf(game)][game.place % packed.perBatch]);
}

async function choose(game) {
  list.current = game;
  drawList();
  const [content] = await contentsOf([game]);
  if (list.current !== game) return;
  const plies = pliesOf(content);
  viewer.load(`Game ${game.number}: ${game.white} against ${game.black}, ${game.result}`, content.fen, plies);
  const unplayable = plies[viewer.plies.length];
  list.remark = unplayable ? `The next move, ${unplayable.san}, cannot be played.` : content.remark;
  viewer.graph.draw(scorePlot(viewer.plies));
  viewer.goTo(viewer.plies.findIndex((ply) => ply.score));
}

function drawNote() {
  const last = viewer.plies[viewer.at - 1];
  const note = last?.score ? `${last.san}: ${last.score} for the mover${last.depth && `, depth ${last.depth}`}` : "";
  byId("note").textContent = (viewer.at === viewer.plies.length && list.remark) || note;
}

async function downloadGames(name, wanted) {
  download(name, (await contentsOf(wanted)).map(pgnOf).join(""));
}

function drawList() {
  const first = list.page * ROWS_PER_PAGE;
  const shown = list.games.slice(first, first + ROWS_PER_PAGE);
  const rows = shown.map((game) => {
    const row = element("tr", {
      className: game === list.current ? "current" : "",
      tabIndex: 0,
      onclick: () => choose(game),
      onkeydown: ({ key }) => key === "Enter" && choose(game),
    });
    for (const column of ["number", "white", "black", "result", "ending", "moves"]) {
      const className = ["white", "black", "ending"].includes(column) ? "text" : "";
      row.append(element("td", { className, title: className && game[column] }, game[column]));
    }
    return row;
  });
  byId("listing").replaceChildren(...rows);
  const range = `${first + 1} to ${first + shown.length} of ${list.games.length}`;
  byId("page").textContent = shown.length ? range : "No such games";
  byId("download-list").disabled = !shown.length;
  byId("previous-page").disabled = first === 0;
  byId("next-page").disabled = first + ROWS_PER_PAGE >= list.games.length;
}

function turnTo(page) {
  list.page = page;
  drawList();
}

// By the id of its menu, the values under which a game is found.
const FILTERS = {
  engine: (game) => [game.white, game.black],
  winner: (game) => [game.winner],
  ending: (game) => [game.ending],
};

function applyFilters() {
  const chosen = Object.keys(FILTERS).map((id) => [FILTERS[id], byId(id).value]).filter(([, value]) => value);
  list.games = games.filter((game) => chosen.every(([valuesOf, value]) => valuesOf(game).includes(value)));
  turnTo(0);
  if (list.games.length && !list.games.includes(list.current)) choose(list.games[0]);
}

for (const [id, valuesOf] of Object.entries(FILTERS)) {
  for (const value of [...new Set(games.flatMap(valuesOf))].sort()) byId(id).append(new Option(value, value));
  byId(id).onchange = applyFilters;
}
byId("download-game").onclick = () => downloadGames(`game-${list.current.number}.pgn`, [list.current]);
byId("download-list").onclick = () => downloadGames("games.pgn", list.games);
byId("previous-page").onclick = () => turnTo(list.page - 1);
byId("next-page").onclick = () => turnTo(list.page + 1);
byId("number").oninput = ({ target }) => {
  const index = games.findIndex((game) => game.number === target.valueAsNumber);
  if (index < 0) return;
  for (const id of Object.keys(FILTERS)) byId(id).value = "";
  Object.assign(list, { games, page: Math.floor(index / ROWS_PER_PAGE) });
  choose(games[index]);
};
choose(games[0]);

// The list of games: filtered, and a page at a time, so that its length costs nothing.

const ROWS_PER_PAGE = 18;

const packed = JSON.parse(byId("games").textContent);
const games = packed.listing
  .map(([number, ...columns], place) => {
    const [white, black, result, ending] = columns.slice(0, 4).map((word) => packed.words[word]);
    const winner = { "1-0": `won by ${white}`, "0-1": `won by ${black}` }[result] ?? "draw";
    return { number, place, white, black, result, ending, winner, moves: Math.ceil(columns[4] / 2) };
  })
  .sort((one, other) => one.number - other.number);
const list = { games, page: 0, current: null };

async function unpack({ place }) {
  const batch = atob(packed.batches[Math.floor(place / packed.perBatch)]);
  const bytes = Uint8Array.from(batch, (character) => character.charCodeAt(0));
  const stream = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("deflate"));
  return (await new Response(stream).json())[place % packed.perBatch];
}

async function choose(game) {
  list.current = game;
  drawList();
  const content = await unpack(game);
  if (list.current === game) {
    showGame(`Game ${game.number}: ${game.white} against ${game.black}, ${game.result}`, content);
  }
}

function drawList() {
  const first = list.page * ROWS_PER_PAGE;
  const shown = list.games.slice(first, first + ROWS_PER_PAGE);
  const rows = shown.map((game) => {
    const row = element("tr", "", {
      className: game === list.current ? "current" : "",
      tabIndex: 0,
      onclick: () => choose(game),
      onkeydown: ({ key }) => key === "Enter" && choose(game),
    });
    for (const column of ["number", "white", "black", "result", "ending", "moves"]) {
      const className = ["white", "black", "ending"].includes(column) ? "text" : "";
      row.append(element("td", game[column], { className }));
    }
    return row;
  });
  byId("listing").replaceChildren(...rows);
  const range = `${first + 1} to ${first + shown.length} of ${list.games.length}`;
  byId("page").textContent = shown.length ? range : "No such games";
  byId("previous-page").disabled = first === 0;
  byId("next-page").disabled = first + ROWS_PER_PAGE >= list.games.length;
}

function turnTo(page) {
  list.page = page;
  drawList();
}

function applyFilters() {
  const [winner, ending] = [byId("winner").value, byId("ending").value];
  list.games = games.filter(
    (game) => (!winner || game.winner === winner) && (!ending || game.ending === ending),
  );
  turnTo(0);
}

for (const filter of ["winner", "ending"]) {
  for (const value of [...new Set(games.map((game) => game[filter]))].sort()) {
    if (value !== "draw") byId(filter).append(new Option(value, value));
  }
  byId(filter).onchange = applyFilters;
}
byId("previous-page").onclick = () => turnTo(list.page - 1);
byId("next-page").onclick = () => turnTo(list.page + 1);
byId("number").oninput = ({ target }) => {
  const index = games.findIndex((game) => game.number === target.valueAsNumber);
  if (index < 0) return;
  byId("winner").value = byId("ending").value = "";
  Object.assign(list, { games, page: Math.floor(index / ROWS_PER_PAGE) });
  choose(games[index]);
};
choose(games[0]);

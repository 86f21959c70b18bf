// "Find the better move": the position before a mistake, in which the reader moves.

const solved = new Set(); // of "place/ply"
const task = { exercise: null, isOpen: false, from: null }; // `from` is the piece in hand

const keyOf = ({ ply }) => `${opened.place}/${ply}`;

function listExercises() {
  const buttons = opened.game.exercises.map((exercise) => {
    const className = viewer.plies[exercise.ply - 1].kind;
    const button = element("button", { className, onclick: () => startExercise(exercise) }, exercise.label);
    button.append(element("small", {}, exercise.verdict));
    button.classList.toggle("solved", solved.has(keyOf(exercise)));
    return button;
  });
  byId("exercises").replaceChildren(...(buttons.length ? buttons : [element("p", { className: "faint" }, "No move fell short.")]));
}

function setTask(exercise, isOpen) {
  Object.assign(task, { exercise, isOpen, from: null });
  byId("exercise").hidden = !exercise;
  byId("answer").hidden = byId("solution").hidden = !isOpen;
  byId("answer").value = "";
  byId("viewer").classList.toggle("solving", isOpen);
  byId("exercises").querySelectorAll("button").forEach((button, index) => {
    const listed = opened.game.exercises[index];
    button.classList.toggle("current", listed === exercise);
    button.classList.toggle("solved", solved.has(keyOf(listed)));
  });
}

function leaveExercise() {
  setTask(null, false);
}

function startExercise(exercise) {
  const { white } = viewer.plies[exercise.ply - 1];
  viewer.board.flipped = !white;
  viewer.show(exercise.ply - 1);
  setTask(exercise, true);
  pickUp(null);
  say(`${exercise.label} was played. Find a better move for ${white ? "White" : "Black"}, on the board.`);
  byId("line").replaceChildren();
  byId("board").scrollIntoView({ block: "nearest" });
}

const movesFrom = (square) => Object.keys(task.exercise.legal).filter((uci) => uci.startsWith(nameOf(square)));

function pickUp(from) {
  const { ply } = task.exercise;
  const targets = from === null ? [] : movesFrom(from).map((uci) => squareNamed(uci.slice(2)));
  task.from = targets.length ? from : null;
  viewer.showPosition({ ...viewer.positions[ply - 1], from: task.from, to: null }, { arrows: arrowsOf(ply).slice(0, 1), targets });
}

// Returns whether the piece in hand can go there. A promotion asks for the new piece.
function putDown(square) {
  if (task.from === null || square === null) return false;
  const moves = movesFrom(task.from).filter((uci) => uci.slice(2, 4) === nameOf(square));
  const sans = moves.map((uci) => task.exercise.legal[uci]);
  if (sans.length === 1) judge(sans[0]);
  if (sans.length > 1) {
    byId("line").replaceChildren("Which piece? ", ...sans.map((san) => element("button", { onclick: () => judge(san) }, san)));
  }
  return sans.length > 0;
}

function judge(san) {
  const { exercise } = task;
  if (exercise.solutions.includes(san)) {
    solved.add(keyOf(exercise));
    finishExercise(san, `Yes, ${san} is better.`, "solved");
    return;
  }
  const wasPlayed = san === viewer.plies[exercise.ply - 1].san;
  say(`${san} is ${wasPlayed ? "the move that was played" : "not the engine's choice"}. Try again.`);
  byId("line").replaceChildren();
  pickUp(null);
}

function finishExercise(san, note, className) {
  const { ply } = task.exercise;
  const position = positionAfter(viewer.positions[ply - 1], san);
  setTask(task.exercise, false);
  viewer.showPosition(position, { arrows: [{ ...position, kind: "best" }] });
  say(note, className);
  drawBestLine(ply);
}

async function nextExercise() {
  let next = opened.game.exercises.find(({ ply }) => ply > task.exercise.ply);
  while (!next && opened.place + 1 < packedGames.length) {
    await openGame(opened.place + 1);
    [next] = opened.game.exercises;
  }
  if (next) startExercise(next);
  else say("That was the last mistake.");
}

// A move is two clicks, or one drag.
viewer.board.svg.onpointerdown = (event) => {
  const square = viewer.board.squareAt(event);
  if (!task.isOpen) return;
  viewer.board.svg.setPointerCapture(event.pointerId);
  if (!putDown(square)) pickUp(square);
};
viewer.board.svg.onpointerup = (event) => {
  putDown(viewer.board.squareAt(event));
};
byId("exercise").onsubmit = (event) => {
  event.preventDefault();
  const bare = (san) => san.replace(/[-+#x=!?\s]/g, "").replaceAll("0", "O");
  const typed = byId("answer").value;
  const legal = Object.entries(task.exercise.legal);
  const [, san] = legal.find((names) => names.map(bare).includes(bare(typed))) ?? [];
  if (san) judge(san);
  else say(`${typed} is not a legal move here. Write it as Nf3 or g1f3.`);
};
byId("solution").onclick = () => {
  const [best] = viewer.plies[task.exercise.ply - 1].bestLine;
  finishExercise(best, `${best} was best.`);
};
byId("next-exercise").onclick = nextExercise;

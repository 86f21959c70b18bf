// Retells a search step by step, from the entries of outline.py.
//
// A step has its `story`, and a `frame` for the node that the search is at: its `entry`, `alpha`,
// `beta` and `best` value at that moment, and the frame `above` it. Each entry is given the numbers
// of the steps at which it is `reachedAt` and `doneAt`; for a move that is cut, they are the same.

const count = (number, noun) => `${number.toLocaleString("en")} ${noun}${number === 1 ? "" : "s"}`;
const numberIn = (value) => value.split(" ")[1];

function stepsOf(root, prunes) {
  const steps = [];

  function search(entry, above) {
    let frame = { entry, above, alpha: entry.alpha, beta: entry.beta, best: "" };
    entry.reachedAt = steps.length;
    steps.push({ frame, story: arrivalStory(frame, prunes) });
    for (const child of entry.children ?? []) {
      const before = { ...frame, alpha: child.alpha, beta: child.beta };
      search(child, before);
      const bound = entry.player === "MAX" ? "alpha" : "beta";
      const changed = [child.is_best_so_far && "best", prunes && child.narrows && bound].filter(Boolean);
      frame = { ...before, ...Object.fromEntries(changed.map((name) => [name, numberIn(child.value)])) };
      steps.push({ frame, changed, story: returnStory(before, child, changed.includes(bound)) });
    }
    if (entry.cut) {
      for (const spared of entry.cut) spared.reachedAt = spared.doneAt = steps.length;
      const story = `Cut-off, since α >= β. ${entry.why_cut}. That spares ${count(entry.cut_count, "move")}.`;
      steps.push({ frame, isCutOff: true, story });
    }
    entry.doneAt = entry.children ? steps.length : entry.reachedAt;
    return frame;
  }

  const frame = search(root, null);
  steps.push({ frame, story: `The search is over. The value is ${numberIn(root.value)}, from ${count(root.size, "node")}.` });
  return steps;
}

function arrivalStory({ entry, above, alpha, beta }, prunes) {
  const arrival = above ? `${above.entry.player} tries ${entry.move}.` : "The search starts at the root.";
  if (!entry.player) return `${arrival} That is a leaf, worth ${numberIn(entry.value)}.`;
  const window = prunes ? `, with α = ${alpha} (what MAX is sure of) and β = ${beta} (what MIN is)` : "";
  const summary = entry.children ? "" : ` The page leaves out the ${count(entry.size - 1, "node")} below.`;
  return `${arrival} ${entry.player} is to choose${window}.${summary}`;
}

function returnStory({ entry, alpha, beta, best }, child, narrows) {
  const value = numberIn(child.value);
  const worth = child.value.replace("= ", "").replace(">", "at least ").replace("<", "at most ");
  const news = `Back at ${entry.player}: ${child.move} is worth ${worth}`;
  if (narrows) return entry.player === "MAX" ? `${news}, so α rises from ${alpha} to ${value}.` : `${news}, so β falls from ${beta} to ${value}.`;
  return child.is_best_so_far ? `${news}, the best here so far.` : `${news}, no better than the ${best} that it has.`;
}

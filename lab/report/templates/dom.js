// What every page's script needs. Text from files only ever goes into text nodes.

const byId = (id) => document.getElementById(id);

function element(tag, properties = {}, ...content) {
  const node = Object.assign(document.createElement(tag), properties);
  node.append(...content);
  return node;
}

function shape(tag, attributes, ...content) {
  const node = document.createElementNS(byId("pieces").namespaceURI, tag);
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
  node.append(...content);
  return node;
}

// Keys that are meant for a field or for the browser are left alone.
function onKeys(actions) {
  document.addEventListener("keydown", (event) => {
    const isTaken = event.target.matches("input, select") || event.altKey || event.ctrlKey || event.metaKey;
    if (isTaken || !Object.hasOwn(actions, event.key)) return;
    event.preventDefault();
    actions[event.key]();
  });
}

function download(name, text) {
  const href = URL.createObjectURL(new Blob([text], { type: "application/x-chess-pgn" }));
  element("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

// Undoes `packed` of page.py.
function unpack(base64) {
  const bytes = Uint8Array.from(atob(base64), (character) => character.charCodeAt(0));
  return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("deflate"))).json();
}

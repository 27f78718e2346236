// Lets a line from a report be pasted into the search box, and links to each id that it holds.
const site = new URL("..", document.currentScript.src);
const box = document.querySelector("input[name=query]");
const matches = Object.assign(document.createElement("ul"), { className: "id-matches" });
document.querySelector(".md-search-result").prepend(matches);

let places;
async function loadPlaces() {
  const kinds = await (await fetch(new URL("assets/ids.json", site))).json();
  return Object.entries(kinds).flatMap(([kind, ids]) =>
    Object.entries(ids).map(([id, path]) => ({ kind, id, path })),
  );
}

function item({ kind, id, path }) {
  const link = Object.assign(document.createElement("a"), { href: new URL(path, site) });
  link.append(Object.assign(document.createElement("small"), { textContent: kind }), " ", id);
  link.addEventListener("click", () => document.querySelector("#__search:checked")?.click());
  const line = document.createElement("li");
  line.append(link);
  return line;
}

async function update() {
  // The search engine reads these as operators: "MS-SUPPRESS:" would name a field.
  const plain = box.value.replace(/[:^~*"]|(?<=^|\s)[+-]+/g, (found) => " ".repeat(found.length));
  if (plain !== box.value) {
    const caret = box.selectionStart;
    box.value = plain;
    box.setSelectionRange(caret, caret);
  }
  box.dispatchEvent(new KeyboardEvent("keyup")); // the theme misses a paste with the mouse
  const known = await (places ??= loadPlaces());
  const words = new Set(box.value.toLowerCase().match(/[\w./+-]*\w/g));
  matches.replaceChildren(...known.filter(({ id }) => words.has(id.toLowerCase())).map(item));
}

for (const event of ["input", "focus"]) box.addEventListener(event, update, { capture: true });
box.form.addEventListener("reset", () => matches.replaceChildren());

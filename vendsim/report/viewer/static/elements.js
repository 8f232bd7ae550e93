// Building the page. Text only ever enters as a text node or an attribute's value, so it is never read as HTML.

// el("a.big", {href}, "text", otherElement). Children that are null or false are left out.
function el(name, ...children) {
  const [tag, ...classes] = name.split(".");
  const node = document.createElement(tag);
  node.classList.add(...classes.filter(Boolean));
  const { style = {}, ...attributes } = children[0]?.constructor === Object ? children.shift() : {};
  for (const [property, value] of Object.entries(style)) node.style.setProperty(property, value);
  for (const [attribute, value] of Object.entries(attributes)) {
    if (typeof value === "function") node[attribute] = value;
    else if (present(value)) node.setAttribute(attribute, value);
  }
  for (const child of children.flat(Infinity).filter(present)) node.append(child);
  return node;
}

const present = (value) => value !== null && value !== undefined && value !== false;

// Replace a region's contents but keep the reader's place: the folds, scrolling and focus of all that has a data-key.
function swap(region, ...children) {
  const keyed = (root) => [...root.querySelectorAll("[data-key]")];
  const was = new Map(keyed(region).map((node) => [node.dataset.key, { open: node.open, top: node.scrollTop }]));
  const focused = region.contains(document.activeElement) && document.activeElement.dataset.key;
  const fresh = el("div", children);
  for (const fold of keyed(fresh))
    if (fold.fill && was.has(fold.dataset.key)) fold.fill(was.get(fold.dataset.key).open);
  if (fresh.innerHTML === region.innerHTML) return; // So that selected text stays selected.
  region.replaceChildren(...fresh.childNodes);
  for (const node of keyed(region)) {
    if (was.get(node.dataset.key)?.top) node.scrollTop = was.get(node.dataset.key).top;
    if (node.dataset.key === focused) node.focus({ preventScroll: true });
  }
}

// Its contents are built only once it is opened.
function fold(key, summary, contents, open = false) {
  const body = el("div.folded");
  const node = el("details", { "data-key": key, ontoggle: () => node.fill(node.open) }, el("summary", summary), body);
  node.fill = (opened) => {
    node.open = opened;
    if (opened && !body.firstChild) body.append(el("div", contents()));
  };
  node.fill(open);
  return node;
}

const [LINES_UNFOLDED, CHARACTERS_UNFOLDED] = [14, 1400];

function passage(key, text) {
  const start = text.slice(0, CHARACTERS_UNFOLDED).split("\n").slice(0, LINES_UNFOLDED).join("\n");
  if (text.length - start.length < 200) return el("pre", text);
  const more = `Show all ${count(text.length, "character")}`;
  return el(
    "div.passage",
    el("pre", `${start} …`),
    fold(key, el("span", more), () => el("pre", text)),
  );
}

// The cause is a traceback's last line.
function errorText(key, error) {
  if (!error.startsWith("Traceback")) return passage(key, error);
  return [el("p", error.trim().split("\n").at(-1)), fold(key, "Traceback", () => el("pre", error))];
}

// Each row is a list of its cells' contents. On a phone a `records` table puts each heading above its value.
function table(headings, rows, kind = "records") {
  const head = headings.map((heading) => el("th", heading));
  const body = rows.map((row) =>
    el(
      "tr",
      row.map((value, column) => el("td", { "data-label": headings[column] }, value)),
    ),
  );
  return el("div.wide", el(`table.${kind}`, el("thead", el("tr", head)), el("tbody", body)));
}

// The first few, and the rest in a fold. `draw` makes the contents for some of them.
function firstFew(key, items, shown, noun, draw) {
  const rest = items.slice(shown);
  return [
    draw(items.slice(0, shown)),
    rest.length > 0 && fold(key, count(rest.length, `more ${noun}`), () => draw(rest)),
  ];
}

const anchor = (href, ...text) => el("a", { href }, text);
const joined = (parts, between = ", ") =>
  parts.filter(Boolean).flatMap((part, index) => (index ? [between, part] : [part]));
const card = (title, aside, ...children) => el("section.card", el("header", el("h2", title), aside), children);
const hint = (...text) => el("p.hint", text);
const tag = (text, tone = "") => el(`span.tag.${tone}`, text);
const dot = (colour) => el("i.dot", { style: { "--c": colour } });
const figure = (name, value, tone = "") => el(`div.figure.${tone}`, el("dt", name), el("dd", value));

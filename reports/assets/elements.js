// The page's data, its address, and small elements. Users' names reach the page only as text nodes.
const content = JSON.parse(document.getElementById("content").textContent);
const KEYS = ["study", "engine", "method", "eps"];
const find = (selector) => document.querySelector(selector);
let view;

// The address holds the view, each chart's choice, and the place `at`.
const address = () => Object.fromEntries(new URLSearchParams(location.hash.slice(1)));
const keysOf = (each) => Object.fromEntries(KEYS.map((key) => [key, each[key]]));

function addressWith(changes) {
  const entries = Object.entries({ ...address(), at: null, ...keysOf(view), ...changes });
  return `#${new URLSearchParams(entries.filter(([, value]) => value !== null && value !== ""))}`;
}

function go(changes) {
  const next = addressWith(changes);
  if (next === location.hash) return;
  document.body.ariaBusy = "true";
  location.hash = next;
}

function rowsOf({ keys, columns, groups, texts }) {
  const group = groups.find(([key]) => keys.every((name, i) => key[i] === view[name]));
  const cells = (group?.[1] ?? []).map((column) => column.texts?.map((n) => texts[n] ?? null) ?? column);
  return (cells[0] ?? []).map((_, n) => Object.fromEntries(columns.map((name, i) => [name, cells[i][n]])));
}

function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children.filter((child) => child !== null && child !== undefined && child !== false));
  return made;
}

const paragraph = (className, text) => (text ? element("p", { className }, text) : null);

function link(changes, ...children) {
  const made = element("a", {}, ...children);
  made.dataset.to = JSON.stringify(changes);
  return made;
}

function table(columns, rows) {
  const cell = (value) => {
    const child = value instanceof Node ? value : String(value ?? "–");
    return element("td", { className: (child.textContent ?? child).length > 14 ? "long" : "" }, child);
  };
  const head = element("tr", {}, ...columns.map((name) => element("th", {}, name)));
  return element("table", {}, head, ...rows.map((row) => element("tr", {}, ...row.map(cell))));
}

function copyable(text) {
  const code = element("code", {}, text);
  const copy = () => {
    getSelection().selectAllChildren(code);
    navigator.clipboard?.writeText(text).catch(() => {});
  };
  return element("div", { className: "copyable" }, element("pre", {}, code), element("button", { onclick: copy }, "Copy"));
}

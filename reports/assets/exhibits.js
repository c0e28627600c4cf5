// Draws an exhibit of the current view into an element, and saves it as a file.
const EXHIBITS = Object.fromEntries(content.exhibits.map((each) => [each.name, each]));
const NARROW_PAGE = 560;
const drawn = new Map();

// Cells that have no value are left out.
function formatTooltip(cells) {
  const known = Object.entries(cells).filter(([, text]) => !/^\+?(null|undefined|NaN)?$/.test(text));
  const row = ([name, text]) =>
    element("tr", {}, element("td", { className: "key" }, name), element("td", { className: "value" }, text));
  return element("table", {}, ...known.map(row)).outerHTML;
}
const EMBED = { actions: false, renderer: "svg", tooltip: { formatTooltip } };

// The exhibit's Vega-Lite with its rows, its units, and room for its longest label.
function specification(exhibit, rows, pattern) {
  const fill = (_, value) => value?.replace?.("{units}", () => view.units) ?? value;
  const spec = JSON.parse(JSON.stringify(exhibit.spec), fill);
  const lines = rows.reduce((most, row) => Math.max(most, row.name?.match(RegExp(pattern, "gu"))?.length ?? 1), 1);
  if (spec.height?.step) spec.height.step += content.labels.height * (lines - 1);
  return { ...spec, datasets: { rows }, params: [{ name: "line_pattern", value: pattern }] };
}

function fitted(exhibit, rows, width) {
  const spec = specification(exhibit, rows, width < NARROW_PAGE ? content.labels.narrow : content.labels.wide);
  spec.config.legend.columns = Math.max(1, Math.floor(width / 210));
  if (!spec.facet) return { ...spec, width: width - 12 };
  const count = new Set(rows.map((row) => row[spec.facet.field])).size;
  const columns = Math.max(1, Math.min(count, Math.floor(width / 280)));
  return { ...spec, columns, spec: { ...spec.spec, width: Math.min(width / columns - 100, 520) } };
}

// A chart that leaves the page takes its title, its verdict and its legend along.
async function save(exhibit, rows, notes, format) {
  const caption = view.captions[exhibit.about];
  const choices = new Set(rows.map((row) => row.choice));
  const choice = exhibit.picker && choices.size === 1 ? rows[0].choice : null;
  const title = {
    text: caption.prefix + exhibit.title + (choice ? `: ${choice}` : ""),
    subtitle: [...caption.lines, ...exhibit.legend, ...notes],
    color: caption.colour,
  };
  const spec = { ...specification(exhibit, rows, content.labels.wide), title };
  const copy = await vegaEmbed(element("div", {}), spec, EMBED);
  const href = await copy.view.toImageURL(format, format === "png" ? 2 : 1);
  const where = exhibit.about === "studies" ? ["all-studies"] : KEYS.map((key) => view[key]);
  const parts = [caption.prefix, ...where, exhibit.name, choice].filter((part) => part || part === 0);
  const name = parts.join("-").replace(/[^\p{L}\p{N}._]+/gu, "-");
  element("a", { href, download: `${name}.${format}` }).click();
  copy.finalize();
}

function picker(exhibit, choices, shown) {
  const option = (value, text) => element("option", { value, selected: value === shown }, text);
  const select = element(
    "select",
    { onchange: () => go({ [exhibit.name]: select.value }) },
    exhibit.picker.usual && option("", exhibit.picker.usual),
    ...choices.map((choice) => option(choice, choice)),
  );
  return element("label", { className: "picker" }, exhibit.picker.label, select);
}

// `fixed` is the choice of a chart that stands under a claim. Such a chart has no selector.
async function draw(body, exhibit, fixed) {
  const wanted = fixed === undefined ? address()[exhibit.name] : fixed;
  const width = body.clientWidth;
  const state = JSON.stringify([view.set_id, wanted, width]);
  if (drawn.get(body)?.state === state) return;
  drawn.get(body)?.chart?.finalize();
  drawn.set(body, { state });

  const all = rowsOf(exhibit.rows);
  const choices = [...new Set(all.map((row) => row.choice))];
  const choice = choices.includes(wanted) ? wanted : null;
  const rows = exhibit.picker ? all.filter((row) => (choice ? row.choice === choice : row.is_usual)) : all;
  if (!rows.length) return body.replaceChildren(paragraph("empty", exhibit.empty));
  const notes = rowsOf(exhibit.notes).map((row) => row.note);
  if (!exhibit.spec) {
    const cells = table(exhibit.rows.columns, rows.map(Object.values));
    return body.replaceChildren(element("div", {}, paragraph("reading", notes.join(" ")), cells));
  }

  const holder = element("div", { className: "chart" });
  // Labels count toward the width. Vega-Lite would warn of this setting, so Vega gets it directly.
  const patch = (spec) => (exhibit.spec.facet ? spec : { ...spec, autosize: { type: "fit-x" } });
  const chart = await vegaEmbed(holder, fitted(exhibit, structuredClone(rows), width), { ...EMBED, patch });
  drawn.set(body, { state, chart });
  const button = (format) =>
    element("button", { onclick: () => save(exhibit, rows, notes, format) }, `Save ${format.toUpperCase()}`);
  const shown = choice ?? (exhibit.picker?.usual ? "" : rows[0].choice);
  const key = fixed === undefined ? notes : [...exhibit.legend, ...notes];
  const hadFocus = body.contains(document.activeElement);
  body.replaceChildren(
    element(
      "div",
      {},
      paragraph("warning", view.captions[exhibit.about].warning),
      exhibit.picker && fixed === undefined && picker(exhibit, choices, shown),
      holder,
      paragraph("reading", key.join(" ")),
      element("div", { className: "buttons" }, button("svg"), button("png")),
    ),
  );
  if (hadFocus) body.querySelector("select")?.focus({ preventScroll: true });
}

function forgetRemovedCharts() {
  for (const [body, { chart }] of drawn) {
    if (body.isConnected) continue;
    chart?.finalize();
    drawn.delete(body);
  }
}

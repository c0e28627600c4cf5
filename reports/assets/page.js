// Shows the rows of the chosen view. Users' names reach the page only as text nodes and chart data.
(() => {
  const { views, exhibits } = JSON.parse(document.getElementById("content").textContent);
  const KEYS = ["study", "engine", "method", "eps"];
  const HEADINGS = {
    stable: "Stable: the leading drivers hold, in order",
    partly_stable: "Partly stable: only part of the chart holds",
    unstable: "Unstable: no leading driver holds",
    insufficient_evidence: "Insufficient evidence: too little to judge by",
    no_skill: "No skill: do not use this chart",
  };
  const EMBED = { actions: false, renderer: "svg" };
  const form = document.getElementById("view");
  const drawn = new Map();
  let view = views[0];
  let drawing = Promise.resolve();

  function element(tag, properties, ...children) {
    const made = Object.assign(document.createElement(tag), properties);
    made.append(...children);
    return made;
  }

  function table(columns, rows) {
    const cell = (value) => {
      const text = String(value ?? "–");
      return element("td", { className: text.length > 14 ? "long" : "" }, text);
    };
    const head = element("tr", {}, ...columns.map((name) => element("th", {}, name)));
    return element("table", {}, head, ...rows.map((row) => element("tr", {}, ...row.map(cell))));
  }

  const words = (verdict) => verdict.replace("_", " ");
  const caption = () => `${view.study} · ${view.engine} · ${view.method} · ε = ${view.eps}`;

  // Each selector offers what exists under those before it, and keeps its choice if it can.
  function choose(wanted) {
    let left = views;
    for (const key of KEYS) {
      const values = [...new Set(left.map((each) => each[key]))];
      const value = values.includes(wanted[key]) ? wanted[key] : values[0];
      values.sort((a, b) => (a < b ? -1 : 1));
      const option = (each) => element("option", { value: each, choice: each, selected: each === value }, each);
      form.elements[key].replaceChildren(...values.map(option));
      left = left.filter((each) => each[key] === value);
    }
    view = left[0];
    showVerdict();
    redraw();
  }

  function showVerdict() {
    const line = (label, text) => (text ? [element("p", {}, element("b", {}, `${label} `), text)] : []);
    const card = document.getElementById("verdict");
    card.className = view.verdict;
    card.replaceChildren(
      element("h2", {}, HEADINGS[view.verdict]),
      element("p", { className: "reading" }, caption()),
      element("p", { className: "reason" }, view.reason),
      ...(view.group_verdict && view.group_reason !== view.reason
        ? line(`By group: ${words(view.group_verdict)}.`, view.group_reason)
        : []),
      ...line("What to try:", view.advice),
      ...line("Note:", view.not_checked),
    );
    const others = views.filter((each) => each.is_headline);
    const rows = others.map((each) => [...KEYS.map((key) => each[key]), words(each.verdict)]);
    const all = table(["Study", "Engine", "Method", "ε", "Verdict"], rows);
    const summary = element("summary", {}, `All ${rows.length} verdicts in this report`);
    document.getElementById("others").replaceChildren(rows.length > 1 ? element("details", {}, summary, all) : "");
  }

  function fitted(spec, rows, width) {
    const legend = { ...spec.config.legend, columns: Math.max(1, Math.floor(width / 175)) };
    const common = { ...spec, datasets: { rows }, config: { ...spec.config, legend } };
    if (!spec.facet) return { ...common, width: width - 12 };
    const count = new Set(rows.map((row) => row[spec.facet.field])).size;
    const columns = Math.max(1, Math.min(count, Math.floor(width / 300)));
    return { ...common, columns, spec: { ...spec.spec, width: Math.min(width / columns - 90, 520) } };
  }

  // A chart that leaves the page takes its title, its verdict and its legend along.
  async function save(exhibit, rows, format) {
    const title = { text: exhibit.title, subtitle: [`${caption()} · verdict: ${view.verdict}`, ...exhibit.legend] };
    const copy = await vegaEmbed(element("div", {}), { ...exhibit.spec, title, datasets: { rows } }, EMBED);
    const href = await copy.view.toImageURL(format, format === "png" ? 2 : 1);
    element("a", { href, download: `${exhibit.name}.${format}` }).click();
    copy.finalize();
  }

  async function draw(exhibit) {
    const body = document.querySelector(`#${exhibit.name} .body`);
    const group = exhibit.groups.find(([key]) => exhibit.keys.every((name, i) => key[i] === view[name]));
    const width = body.clientWidth;
    const before = drawn.get(exhibit);
    if (before && before.group === group && before.width === width) return;
    before?.chart?.finalize();
    drawn.set(exhibit, { group, width });
    if (!group) return body.replaceChildren(element("p", { className: "empty" }, exhibit.empty));
    if (!exhibit.spec) return body.replaceChildren(table(exhibit.columns, group[1]));

    const rows = group[1].map((row) => Object.fromEntries(row.map((cell, i) => [exhibit.columns[i], cell])));
    const holder = element("div", {});
    // Labels count toward the width. Vega-Lite would warn of this setting, so Vega gets it directly.
    const patch = (spec) => (exhibit.spec.facet ? spec : { ...spec, autosize: { type: "fit-x" } });
    const chart = await vegaEmbed(holder, fitted(exhibit.spec, rows, width), { ...EMBED, patch });
    drawn.set(exhibit, { group, width, chart });
    const button = (format) => element("button", { onclick: () => save(exhibit, rows, format) }, format.toUpperCase());
    body.replaceChildren(holder, element("div", {}, button("svg"), button("png")));
  }

  function redraw() {
    document.body.ariaBusy = "true";
    const mine = (drawing = drawing.then(async () => {
      for (const exhibit of exhibits) await draw(exhibit).catch(console.error);
      if (drawing === mine) document.body.ariaBusy = "false";
    }));
  }

  form.onchange = () =>
    choose(Object.fromEntries(KEYS.map((key) => [key, form.elements[key].selectedOptions[0].choice])));
  window.onresize = redraw;
  choose(view);
})();

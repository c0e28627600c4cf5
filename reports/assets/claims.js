// The words of the current view: its verdict, what may and may not be said, and what to try.
const SUMMARY_CLAIMS = 4;
const words = (verdict) => verdict.replace("_", " ");
const isRanked = () => ["stable", "partly_stable"].includes(view.verdict);

function showVerdict(sayable) {
  const line = (label, text) => text && element("p", {}, element("b", {}, `${label} `), text);
  const summary = sayable
    .slice(0, SUMMARY_CLAIMS)
    .map((claim, n) => element("li", {}, claim.statement, " ", link({ at: `say-${n}` }, "Evidence")));
  const differsByGroup = view.group_verdict && !view.reason.startsWith(view.group_reason);
  find("#verdict").className = view.verdict;
  find("#verdict").replaceChildren(
    element(
      "div",
      {},
      element("h2", {}, view.heading),
      paragraph("reading", `${view.study} · ${view.engine} · ${view.method} · ε = ${view.eps}`),
      paragraph("reason", view.reason),
      differsByGroup && line(`By group, it is ${words(view.group_verdict)}.`, view.group_reason),
      summary.length > 0 && line(isRanked() ? "You may also say:" : "You may still say:", " "),
      summary.length > 0 && element("ul", {}, ...summary),
      paragraph("reading", view.evidence),
      line("Note:", view.not_checked),
      view.steps.length > 0 && element("p", { className: "buttons" }, link({ at: "advice" }, "What to try next")),
    ),
  );
  Object.assign(find("#badge"), { className: view.verdict, textContent: view.heading.split(":")[0] });
  const hash = view.data_hash ? ` for the data with the hash ${view.data_hash}` : "";
  find("#signature").textContent = `Name, date and signature${hash}`;
}

// Claims that share a chart stand together above it. Returns the charts to draw.
function showClaims(section, claims, className, nothing) {
  const charts = [];
  const same = (a, b) => a.chart === b?.chart && a.choice === b?.choice;
  const numbered = claims.map((claim, n) => ({ ...claim, id: `${className}-${n}` }));
  const firsts = numbered.filter((claim, n) => numbered.findIndex((other) => same(claim, other)) === n);
  const articles = firsts.map((first) => {
    const body = element("div", { className: "scroll" });
    charts.push([body, EXHIBITS[first.chart], first.choice]);
    const texts = numbered
      .filter((claim) => same(claim, first))
      .flatMap(({ id, statement, evidence }) => [element("h3", { id }, statement), paragraph("reading", evidence)]);
    return element("article", { className: className === "say" ? "upheld" : "denied" }, ...texts, body);
  });
  find(`${section} .claims`).replaceChildren(...(articles.length || !nothing ? articles : [paragraph("empty", nothing)]));
  return charts;
}

function showAdvice() {
  const step = ({ text, command, to, label }) =>
    element("li", {}, text, " ", command ? copyable(command) : link(to, label));
  const steps = element("ul", {}, ...view.steps.map(step));
  find("#advice").replaceChildren(...(view.steps.length ? [element("h3", {}, "What to try next"), steps] : []));
}

function showRecipe() {
  const how = `Save this as study.toml beside the data. The first command below prints the data's hash, which
    should be ${view.data_hash}, and the second runs the study.`;
  const commands = "rashomon inspect study.toml\nrashomon run study.toml --out repeated";
  find("#repeat div").replaceChildren(
    ...(view.file
      ? [paragraph("reading", how), copyable(view.file), copyable(commands)]
      : [paragraph("empty", "These models were made elsewhere, so there is no study file.")]),
  );
}

function showStudies() {
  const figure = (value, format) => (value === null ? null : format(value));
  const rho = (value) => figure(value, (x) => x.toFixed(2));
  const all = content.views.filter((each) => each.is_headline);
  const rows = all.map((each) => [
    link({ ...keysOf(each), at: "verdict" }, each.study),
    words(each.verdict),
    each.engine,
    each.method,
    each.source,
    each.n_sound,
    figure(each.skill, (x) => (["ic", "auc"].includes(each.metric) ? x.toFixed(3) : `${Math.round(100 * x)}%`)),
    rho(each.within_fit),
    rho(each.across_windows),
  ]);
  const columns = ["Study", "Verdict", "Engine", "Method", "Source", "Good models", "Skill", "ρ in a fit", "ρ over time"];
  find("#studies").hidden = all.length < 2;
  find("#studies summary").textContent = `Compare all ${all.length} verdicts in this report`;
  find("#studies div").replaceChildren(table(columns, rows));
}

// Returns the charts to draw under the claims.
function showWords() {
  const found = rowsOf(content.findings);
  const sayable = found.filter((claim) => claim.part === "holds");
  const denied = found.filter((claim) => claim.part !== "holds");
  if (view.captions.drivers.warning) {
    const chart = view.verdict === "no_skill" ? "skill" : "set_size";
    denied.push({ statement: "Anything about the drivers.", evidence: view.reason, chart, choice: null });
  }
  showVerdict(sayable);
  showAdvice();
  showRecipe();
  const nothing = isRanked() ? "Only the ranking, as far as the verdict gives it." : "Nothing holds in this view.";
  return [...showClaims("#may", sayable, "say", nothing), ...showClaims("#may-not", denied, "deny")];
}

// Shows the view that the address names. Selectors and links only change the address.
const form = find("#view");
let claimCharts = [];
let drawing = Promise.resolve();

// Each selector offers what exists under those before it, and keeps its choice if it can.
function viewAt(wanted) {
  let left = content.views;
  for (const key of KEYS) {
    const values = [...new Set(left.map((each) => each[key]))];
    const value = values.find((each) => String(each) === wanted[key]) ?? values[0];
    values.sort((a, b) => (a < b ? -1 : 1));
    const option = (each) => element("option", { value: each, selected: each === value }, each);
    form.elements[key].replaceChildren(...values.map(option));
    left = left.filter((each) => each[key] === value);
  }
  return left[0];
}

// One change at a time, so that no chart is drawn from two views.
function show(scrolls) {
  document.body.ariaBusy = "true";
  const mine = (drawing = drawing.then(async () => {
    const [before, { at }] = [view, address()];
    const scroll = () => scrolls && at && document.getElementById(at)?.scrollIntoView();
    view = viewAt(address());
    if (view !== before) claimCharts = showWords();
    forgetRemovedCharts();
    for (const a of document.querySelectorAll("a[data-at], a[data-to]")) {
      a.href = addressWith(a.dataset.at ? { at: a.dataset.at } : JSON.parse(a.dataset.to));
    }
    const [ranking, ...others] = content.exhibits.map((each) => [find(`#${each.name} .body`), each]);
    for (const chart of [ranking, ...claimCharts, ...others]) await draw(...chart).catch(console.error);
    scroll();
    if (drawing === mine) document.body.ariaBusy = "false";
  }));
}

form.onchange = () => go(Object.fromEntries(KEYS.map((key) => [key, form.elements[key].value])));
// A link to the address that is shown already changes nothing, but should still lead to its place.
document.addEventListener("click", ({ target }) => target.closest("a")?.href === location.href && show(true));
window.onhashchange = window.onpageshow = () => show(true);
window.onresize = () => show(false);
showStudies();

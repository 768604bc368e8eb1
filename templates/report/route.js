// All that is on show is in the address after the #, so any view can be linked to.
const currentPlace = () => new URLSearchParams(location.hash.slice(1));
const seriesNamed = (name) => index.series.find((series) => series.name === name) ?? index.series[0];
let drawnView;

// Changes some keys of the address. A null removes one.
function go(changes, { replace = false } = {}) {
  const place = currentPlace();
  for (const [key, values] of Object.entries(changes)) {
    place.delete(key);
    for (const value of [values ?? []].flat()) place.append(key, value);
  }
  history[replace ? "replaceState" : "pushState"](null, "", `#${place}`);
  draw();
}

function draw() {
  const place = currentPlace();
  const [test, testSeries] = [place.get("test"), place.get("in") ?? place.get("series")];
  place.delete("test");
  place.delete("in");
  if (drawnView !== `${place}`) drawView(place);
  drawnView = `${place}`;
  drawPanel(seriesNamed(testSeries), test);
}

function drawView(place) {
  const view = place.get("view") ?? "overview";
  const series = seriesNamed(place.get("series"));
  const number = index.series.indexOf(series);
  byId("series").selectedIndex = number;
  for (const tab of document.querySelectorAll("nav a")) tab.ariaCurrent = tab.dataset.view === view ? "page" : null;
  for (const section of document.querySelectorAll("main > section")) {
    section.hidden = section.dataset.view !== view || Number(section.dataset.series ?? number) !== number;
  }
  if (view === "tests") drawTests(series, place);
  if (view === "compare") drawComparison(series, place);
}

async function drawPanel(series, test) {
  const panel = byId("panel");
  if (test === null) return panel.close();
  const content = await panelContent(series, test);
  if (currentPlace().get("test") !== test) return;
  panel.replaceChildren(content);
  if (!panel.open) panel.showModal();
  panel.scrollTop = 0;
}

// A link to a test opens it over the current view. A link to a view keeps only the series.
function followLink(event) {
  const link = event.target.closest("a[href^='#']");
  if (!link || event.ctrlKey || event.metaKey || event.shiftKey) return;
  event.preventDefault();
  const target = new URLSearchParams(link.hash.slice(1));
  if (target.has("test")) return go({ test: target.get("test"), in: target.get("series") });
  const cleared = [...currentPlace().keys()].filter((key) => key !== "series").map((key) => [key, null]);
  go(Object.fromEntries([...cleared, ...target]));
  scrollTo(0, 0);
}

// The pages of matrices were rendered, and their text escaped, with the rest of this page.
function pageMatrices(button) {
  let page = 0;
  button.addEventListener("click", async () => {
    const key = `matrices-${button.parentElement.dataset.series}-${page++}`;
    button.hidden = page === Number(button.dataset.matrixPages);
    await load(key).then(
      (markup) => button.insertAdjacentHTML("beforebegin", markup),
      (error) => button.replaceWith(html("p", { class: "bad" }, error.message)),
    );
  });
}

function start() {
  for (const time of document.querySelectorAll("time")) time.textContent = localTime(time.dateTime);
  document.querySelectorAll("[data-matrix-pages]").forEach(pageMatrices);
  document.addEventListener("click", followLink);
  byId("series").addEventListener("change", (event) => go({ series: index.series[event.target.selectedIndex].name }));
  for (const id of ["search", "compare-search"]) {
    byId(id).addEventListener("input", (event) => go({ q: event.target.value || null }, { replace: true }));
  }
  byId("only-differences").addEventListener("change", (event) => go({ differ: event.target.checked ? "yes" : null }));
  const panel = byId("panel");
  panel.addEventListener("click", (event) => event.target === panel && panel.close());
  panel.addEventListener("close", () => !panel.open && currentPlace().has("test") && go({ test: null, in: null }));
  addEventListener("popstate", draw);
  draw();
}

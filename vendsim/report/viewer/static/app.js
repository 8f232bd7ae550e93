// From the address to a page, and keeping that page up to date.

const POLL_MILLISECONDS = 2000;
const [main, pulse] = ["page", "pulse"].map((id) => document.getElementById(id));
let current, overviewLeft;

function addressed() {
  const asked = new URLSearchParams(location.hash.slice(1));
  const whole = (name) => parseInt(asked.get(name)) || 0;
  return {
    name: whole("run") ? `run-${whole("run")}-${whole("operator")}` : "overview",
    experiment: asked.get("experiment"),
    day: whole("day"),
    step: whole("step"),
    email: whole("email"),
    order: whole("order"),
    list: asked.get("list"),
    query: asked.get("q") ?? "",
  };
}

// Paging through days leaves one entry in the browser's history, so Back still leads to the map.
function moveTo(address) {
  history.replaceState(null, "", address);
  current.page.go({ ...addressed(), isPaging: true });
}

function route() {
  const place = addressed();
  const isThere = (visit) =>
    visit?.name === place.name && (!place.experiment || !visit.experiment || place.experiment === visit.experiment);
  if (isThere(current)) return current.page?.go(place);
  // The first page is kept as it was left, with its filters and folds.
  if (current?.name === "overview" && current.page && place.name !== "overview") {
    overviewLeft?.page.close();
    overviewLeft = { ...current, top: scrollY };
  } else current?.page?.close();
  const kept = isThere(overviewLeft) ? overviewLeft : {};
  if (kept.page) overviewLeft = null;
  current = { name: place.name, experiment: place.experiment, ...kept };
  main.replaceChildren(kept.page?.node ?? el("p.hint.waiting", "Loading…"));
  if (kept.page) kept.page.show(kept.page.data);
  scrollTo(0, kept.top ?? 0);
  if (!kept.page || kept.stamp) follow(current);
}

// Only a server's data have a stamp. It answers null while the stamp that we have is still the latest.
async function follow(visit) {
  while (visit === current) {
    const began = performance.now();
    const query = new URLSearchParams({ have: visit.stamp ?? "", experiment: visit.experiment ?? "" });
    const lost = visit.page ? "Not live: the viewer has stopped." : "There are no data for this page.";
    const data = await load(`data/${visit.name}.js?${query}`).catch(() => ({ problem: lost }));
    if (visit !== current) return;
    take(visit, data);
    if (!visit.stamp) return;
    // A large store is asked less often, and a tab that nobody looks at not at all, to leave the machine to the batch.
    const rest = Math.max(POLL_MILLISECONDS, 2 * (performance.now() - began));
    await new Promise((resolve) => setTimeout(() => requestAnimationFrame(resolve), rest));
  }
}

function take(visit, data) {
  if (data?.problem && !visit.page)
    return main.replaceChildren(el("p.problem", data.problem, " ", el("a", { href: "#" }, "All runs")));
  if (data && !data.problem) {
    const isNew = !visit.page;
    visit.page ??= visit.name === "overview" ? new OverviewPage() : new RunPage();
    if (isNew) main.replaceChildren(visit.page.node);
    visit.stamp = data.stamp;
    // An experiment that starts later is offered, and does not take this one's place.
    visit.experiment = data.choices?.length ? data.experiments[0] : null;
    visit.page.show((visit.page.data = data));
    if (isNew) visit.page.go(addressed());
  }
  swap(pulse, visit.stamp && (data?.problem ? tag(data.problem, "warn") : tag("Live", "live")));
}

addEventListener("hashchange", route);
// A link to where we already are changes no address, but the reader may have scrolled away.
addEventListener("click", (event) => {
  const isPlainClick = !(event.ctrlKey || event.metaKey || event.shiftKey);
  if (isPlainClick && event.target.closest("a[href]")?.href === location.href) route();
});
addEventListener("keydown", (event) => {
  if (event.altKey || event.ctrlKey || event.metaKey || event.target.matches("input")) return;
  if (current.page?.press?.(event.key, event.shiftKey ? 7 : 1)) event.preventDefault();
});
// A canvas keeps the colours that it was drawn with.
matchMedia("(prefers-color-scheme: dark)").onchange = () => current.page?.show(current.page.data);
history.scrollRestoration = "manual";
route();

// Start-up, and switching between the overview and the cases.

async function start() {
  const store = await openStore();
  const byId = (id) => document.getElementById(id);
  const showHeatmap = byId("heatmap") && heatmap(store, byId("heatmap"));
  const overview = { root: byId("overview"), tab: byId("to-overview"), show: showHeatmap };
  const cases = { root: byId("browser"), tab: byId("to-cases"), show: caseBrowser(store, byId("browser")) };
  let current = overview;
  history.scrollRestoration = "manual";

  // Each view remembers its address, scroll position and focus, so that coming back finds it as it was left.
  for (const view of [overview, cases]) view.root.addEventListener("focusin", ({ target }) => (view.focused = target));

  async function route() {
    const [, name, query] = location.hash.match(/^#(cases|summary)\??(.*)/s) ?? [];
    const [view, other] = name === "cases" ? [cases, overview] : [overview, cases];
    const switched = view !== current;
    const returning = switched && (view === overview || view.address === location.hash);
    if (switched) other.scroll = scrollY;
    [current, view.address, view.root.hidden, other.root.hidden] = [view, location.hash, false, true];
    view.tab.setAttribute("href", name ? location.hash : "#summary");
    view.tab.setAttribute("aria-current", "page");
    other.tab.removeAttribute("aria-current");
    if (switched) scrollTo(0, returning ? view.scroll ?? 0 : 0);
    if (!(returning && view === cases)) await view.show?.(Object.fromEntries(new URLSearchParams(query)), switched);
    if (returning) view.focused?.focus({ preventScroll: true });
  }

  addEventListener("hashchange", route);
  await route();
  document.body.dataset.ready = "true";
}

start().catch((error) => {
  const text = `The cases could not be read (${error.message}). The file may be cut short, or the browser too old.`;
  document.querySelector("main").prepend(el("p.notice.warning", null, text));
});

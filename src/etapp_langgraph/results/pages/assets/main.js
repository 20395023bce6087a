// Start-up, and switching between the overview and the cases.

async function start() {
  const store = await openStore();
  const [overview, cases, panel] = ["overview", "browser", "heatmap"].map((id) => document.getElementById(id));
  const showCases = caseBrowser(store, cases);
  let overviewScroll = 0;
  history.scrollRestoration = "manual";

  function route() {
    const [, view, query] = location.hash.match(/^(#cases)\??(.*)/s) ?? [];
    const switched = cases.hidden === Boolean(view);
    if (switched && view) overviewScroll = scrollY;
    [overview.hidden, cases.hidden] = [Boolean(view), !view];
    document.getElementById(view ? "to-overview" : "to-cases").removeAttribute("aria-current");
    document.getElementById(view ? "to-cases" : "to-overview").setAttribute("aria-current", "page");
    if (switched) scrollTo(0, view ? 0 : overviewScroll);
    return view && showCases(Object.fromEntries(new URLSearchParams(query)));
  }

  addEventListener("hashchange", route);
  if (panel) heatmap(store, panel);
  await route();
  document.body.dataset.ready = "true";
}

start().catch((error) => {
  const text = `The cases could not be read (${error.message}). The file may be cut short, or the browser too old.`;
  document.querySelector("main").prepend(el("p.notice.warning", null, text));
});

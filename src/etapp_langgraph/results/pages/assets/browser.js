// The case browser. All its state is in the address, so that every view has a link.

const PAGE_ROWS = 100;
const SEARCH_DELAY_MS = 200;
const wideScreen = matchMedia("(min-width: 900px)");

function caseBrowser(store, root) {
  let state = {};
  let matches = [];
  let selected;
  let listed;
  let renders = 0;
  let typing;

  const go = (changes) => (location.hash = casesLink({ ...state, case: null, trial: null, ...changes }));
  const linkTo = (row) => casesLink({ ...state, case: row.id, trial: String(row.trial) });
  const chosen = (filter) => filter.options.find(({ value }) => value === state[filter.name]);
  const overall = (row, run) => mean(store.scores(row, run, 0) ?? []);
  const sortKey = (row) => {
    const [first, last] = [overall(row, 0), overall(row, store.runs.length - 1)];
    return first == null || last == null ? null : last - (store.runs.length > 1 ? first : 0);
  };

  const search = el("input", {
    type: "search",
    placeholder: "Search requests, calls, answers and reasons",
    "aria-label": "Search",
    input: () => {
      clearTimeout(typing);
      typing = setTimeout(() => {
        history.replaceState(null, "", casesLink({ ...state, case: null, trial: null, q: search.value }));
        dispatchEvent(new Event("hashchange"));
      }, SEARCH_DELAY_MS);
    },
  });
  const [lowest, highest] = store.runs.length > 1 ? ["Biggest loss", "Biggest gain"] : ["Lowest score", "Highest score"];
  const orders = [["", "Suite order"], ["low", `${lowest} first`], ["high", `${highest} first`]];
  const menus = new Map([
    ["sort", dropdown("Order", orders, (sort) => go({ sort }))],
    ...store.filters.map(({ name, label, options }) => [name, dropdown(label,
      [["", label], ...options.map(({ value, label, rows }) => [value, `${clipped(label, 90)} (${rows.length})`])],
      (value) => go({ [name]: value }))]),
  ]);
  const status = el("p.muted", { role: "status" });
  const list = el("ol.rows");
  const more = el("button", { type: "button", click: () => showRows(list.children.length + PAGE_ROWS) }, "Show more");
  const pane = el("div.pane");
  root.classList.toggle("comparing", store.runs.length > 1);
  root.append(
    el("div.filters", { role: "search" }, search, [...menus.values()]),
    el("div.split", null, el("div.list", null, status, list, more), pane));

  function resultView(row, run) {
    const scores = store.scores(row, run, 0);
    if (!scores) return el("span.tag.bad", null, typeof row.results[run] === "string" ? row.results[run] : "unscored");
    const shown = store.runs.length > 1 ? [[mean(scores), store.runs[run]]]
      : scores.map((score, position) => [score, store.dimensions[position].label]).filter(([score]) => score != null);
    return shown.map(([score, title]) => el(`span.chip.${shade(score)}`, { title }, scoreText(score)));
  }

  function showRows(count) {
    list.append(...matches.slice(list.children.length, count).map((row) => el("li", null,
      el("a", { href: linkTo(row) },
        el("span.request", null, row.request),
        el("span.meta", null,
          el("span.muted.clip", null, store.hasPersonas ? row.persona : row.id, store.trials > 1 && ` · trial ${row.trial + 1}`),
          store.runs.map((_, run) => resultView(row, run)))))));
    more.hidden = list.children.length >= matches.length;
  }

  async function matchingRows() {
    let rows = store.rows;
    for (const filter of store.filters.filter(({ name }) => state[name])) {
      const kept = new Set(chosen(filter)?.rows);
      rows = rows.filter((row) => kept.has(row.position));
    }
    const words = (state.q ?? "").toLowerCase().split(/\s+/).filter(Boolean);
    if (words.length) {
      const texts = await store.texts((share) => {
        if (state.q) status.textContent = `Searching… ${10 * Math.floor(share * 10)}%`;
      });
      rows = rows.filter((row) => words.every((word) => texts[row.position].includes(word)));
    }
    const sign = state.sort === "high" ? -1 : 1;
    const key = (row) => (sortKey(row) == null ? Number.MAX_VALUE : sign * sortKey(row));
    return state.sort ? rows.map((row) => [key(row), row]).sort((a, b) => a[0] - b[0]).map(([, row]) => row) : rows;
  }

  function markSelected() {
    const position = matches.indexOf(selected);
    list.querySelector("[aria-current]")?.removeAttribute("aria-current");
    if (position < 0) return;
    showRows(position + 1);
    const link = list.children[position].firstChild;
    link.setAttribute("aria-current", "true");
    const [box, frame] = [link, list.parentNode].map((node) => node.getBoundingClientRect());
    if (box.top < frame.top || box.bottom > frame.bottom) list.parentNode.scrollTop += box.top - frame.top - 100;
  }

  function neighbour(step) {
    const position = matches.indexOf(selected);
    return position < 0 ? undefined : matches[position + step];
  }

  function toolbar() {
    const step = (offset, label, key) => {
      const row = neighbour(offset);
      return row && el("a.button", { href: linkTo(row), title: `Key: ${key}`, "data-step": offset }, label);
    };
    return el("div.toolbar", null,
      el("a.button.back", { href: casesLink({ ...state, case: null, trial: null }) }, "← All cases"),
      step(-1, "Previous", "k"), step(1, "Next", "j"));
  }

  async function show(parameters) {
    const render = ++renders;
    const { case: caseId, trial, ...query } = (state = parameters);
    if (document.activeElement !== search) search.value = state.q ?? "";
    for (const [name, menu] of menus) {
      menu.value = state[name] ?? "";
      menu.classList.toggle("active", Boolean(state[name]));
    }
    if (listed !== casesLink(query)) {
      const rows = await matchingRows();
      if (render !== renders) return;
      [matches, listed] = [rows, casesLink(query)];
      list.replaceChildren();
      list.parentNode.scrollTop = 0;
      showRows(PAGE_ROWS);
    }
    status.replaceChildren(`${matches.length.toLocaleString("en")} of ${counted(store.rows.length, "episode")}`);
    if (listed !== "#cases") status.append(el("a", { href: "#cases" }, "Clear filters"));

    const played = store.rows.filter((row) => row.id === caseId);
    const named = played.find((row) => row.trial === Number(trial ?? 0)) ?? played[0];
    selected = caseId ? named : wideScreen.matches ? matches[0] : undefined;
    root.classList.toggle("reading", Boolean(caseId));
    markSelected();
    if (!selected) {
      const reason = caseId ? `This page has no case “${caseId}”.` : "No episode matches.";
      return pane.replaceChildren(toolbar(), el("p.muted", null, reason));
    }
    const detail = await store.detail(selected);
    if (render !== renders) return;
    const focus = store.filters.map(chosen).find((option) => option?.points)?.points[selected.position];
    const pressed = pane.contains(document.activeElement) && document.activeElement.dataset.step;
    pane.replaceChildren(toolbar(), caseView(store, selected, detail, focus));
    if (!caseId) return;
    (pane.querySelector(`[data-step="${pressed}"]`) ?? pane.querySelector("h2")).focus({ preventScroll: true });
    if (pane.getBoundingClientRect().top < 0) pane.scrollIntoView();
  }

  addEventListener("keydown", (event) => {
    if (root.hidden || event.target.matches("input, select") || event.ctrlKey || event.metaKey || event.altKey) return;
    const row = neighbour({ j: 1, k: -1 }[event.key]);
    if (row) location.hash = linkTo(row);
    if (event.key === "/") {
      event.preventDefault();
      search.focus();
    }
  });
  return show;
}

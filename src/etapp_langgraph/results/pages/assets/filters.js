// The search box and the menus, and the rows that they leave.

const SEARCH_DELAY_MS = 200;

/** `go(changes, replace)` moves to the address with these changes. `progress` gets the share of cases searched. */
function filterBar(store, go, progress) {
  const readTexts = textReader(store, progress);
  let typing;
  let searched = "";

  const search = el("input", {
    type: "search",
    autocomplete: "off",
    placeholder: 'Search the cases for words or a "quoted phrase"',
    "aria-label": "Search",
    input: () => {
      clearTimeout(typing);
      // A search is one step of the history, however often it is edited.
      typing = setTimeout(() => apply({}, Boolean(searched && search.value)), SEARCH_DELAY_MS);
    },
  });

  function apply(changes, replace) {
    clearTimeout(typing);
    go({ ...changes, q: (searched = search.value) }, replace);
  }

  const [lowest, highest] = store.runs.length > 1 ? ["Biggest loss", "Biggest gain"] : ["Lowest score", "Highest score"];
  const orders = [["", "Suite order"], ["low", `${lowest} first`], ["high", `${highest} first`]];
  const menus = new Map([
    ["sort", dropdown("Order", orders, (sort) => apply({ sort }))],
    ...store.filters.map(({ name, label, options }) => [name, dropdown(label,
      [["", label], ...options.map(({ value }) => [value, value])], (value) => apply({ [name]: value }))]),
  ]);
  const chosen = (filter, state) => filter.options.find(({ value }) => value === state[filter.name]);

  function sorted(rows, state) {
    const dimension = store.dimensions.findIndex(({ name }) => name === state.dimension);
    const score = (row, run) => mean((store.scores(row, run, 0) ?? []).filter((_, n) => dimension < 0 || n === dimension));
    const key = (row) => {
      const [first, last] = [score(row, 0), score(row, store.runs.length - 1)];
      if (first == null || last == null) return Number.MAX_VALUE;
      return (state.sort === "high" ? -1 : 1) * (last - (store.runs.length > 1 ? first : 0));
    };
    return rows.map((row) => [key(row), row]).sort((a, b) => a[0] - b[0]).map(([, row]) => row);
  }

  /** For the search and each chosen filter, a test of a row's position. */
  async function tests(state) {
    const found = new Map(store.filters.filter(({ name }) => state[name]).map((filter) => {
      const kept = new Set(chosen(filter, state)?.rows);
      return [filter, (position) => kept.has(position)];
    }));
    const terms = searchTerms(state.q ?? "");
    if (terms.length) {
      const holds = (await readTexts()).map((text) => terms.every((term) => text.includes(term)));
      found.set(search, (position) => holds[position]);
    }
    return found;
  }

  return {
    search,
    root: el("div.filters", { role: "search" }, search, [...menus.values()]),
    tests,
    /** The position of the key point that the chosen filters are about. */
    focus: (state, row) => store.filters.map((filter) => chosen(filter, state)?.points?.[row.position]).find((n) => n != null),
    showChoices(state) {
      if ((state.q ?? "") !== searched) {
        clearTimeout(typing);
        search.value = searched = state.q ?? "";
      }
      for (const [name, menu] of menus) {
        menu.value = state[name] ?? "";
        if (menu.selectedIndex < 0) menu.selectedIndex = 0;
        menu.classList.toggle("active", Boolean(state[name]));
      }
    },
    /** Returns the rows that pass all the tests. Each choice in a menu is given the number of rows that it would leave. */
    narrow(state, found) {
      for (const filter of store.filters) {
        const others = [...found].filter(([owner]) => owner !== filter).map(([, test]) => test);
        filter.options.forEach(({ label, rows }, n) => {
          const count = rows.filter((position) => others.every((test) => test(position))).length;
          menus.get(filter.name).options[n + 1].text = `${clipped(label, 90)} (${count.toLocaleString("en")})`;
        });
      }
      const all = [...found.values()];
      const rows = store.rows.filter(({ position }) => all.every((test) => test(position)));
      return state.sort ? sorted(rows, state) : rows;
    },
  };
}

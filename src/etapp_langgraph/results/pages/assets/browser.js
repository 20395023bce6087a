// The case browser. All its state is in the address, so that every view has a link.

const PAGE_ROWS = 100;
const wideScreen = matchMedia("(min-width: 900px)");
const SHORTCUTS = [["/", "search"], ["j", "next case"], ["k", "previous case"], ["↑ ↓", "move in the list"],
  ["Enter", "open the case"], ["Esc", "back to the list"]];

function caseBrowser(store, root) {
  let state = {};
  let matches = [];
  let selected;
  let listed;
  let renders = 0;
  /** The row that was opened from the list, and how far the page was scrolled then. */
  let opened = {};

  const listLink = (changes) => casesLink({ ...state, case: null, trial: null, ...changes });
  const linkTo = (row) => casesLink({ ...state, case: row.id, trial: String(row.trial) });

  function go(changes, replace) {
    history[replace ? "replaceState" : "pushState"](null, "", listLink(changes));
    dispatchEvent(new Event("hashchange"));
  }

  const status = el("p.muted", { role: "status" });
  const filters = filterBar(store, go, (share) => {
    if (state.q) status.textContent = `Searching… ${10 * Math.floor(share * 10)}%`;
  });
  const list = el("ol.rows", { keydown: moveInList, focusin: ({ target }) => makeTabStop(target) });
  const more = el("button", { type: "button", click: showMore }, "Show more");
  const pane = el("div.pane");
  root.classList.toggle("comparing", store.runs.length > 1);
  root.append(
    filters.root,
    el("p.shortcuts.footnote", null, SHORTCUTS.map(([key, action], n) => [n > 0 && " · ", el("kbd", null, key), ` ${action}`])),
    el("div.split", null, el("div.list", null, status, list, more), pane));

  function scoreChips(row, run) {
    const scores = store.scores(row, run, 0);
    if (!scores) return el("span.tag.bad", null, typeof row.results[run] === "string" ? row.results[run] : "unscored");
    const shown = store.runs.length > 1 ? [[mean(scores), store.runs[run]]]
      : scores.map((score, position) => [score, store.dimensions[position].label]).filter(([score]) => score != null);
    return shown.map(([score, title]) => el(`span.chip.${shade(score)}`, { title }, scoreText(score)));
  }

  function showRows(count) {
    list.append(...matches.slice(list.children.length, count).map((row) => el("li", null,
      el("a", { href: linkTo(row), tabindex: row === matches[0] ? 0 : -1, click: () => openRow(row) },
        el("span.request", null, row.request),
        el("span.meta", null,
          el("span.muted.clip", null, store.hasPersonas ? row.persona : row.id, store.trials > 1 && ` · trial ${row.trial + 1}`),
          store.runs.map((_, run) => scoreChips(row, run)))))));
    more.hidden = list.children.length >= matches.length;
  }

  function openRow(row) {
    opened = { row, scroll: scrollY };
    // The address does not change if this case is open already.
    if (row === selected && state.case) pane.querySelector("h2")?.focus();
  }

  function showMore() {
    const first = matches[list.children.length];
    rowLink(first).focus({ preventScroll: true });
  }

  /** A row's link in the list, which is lengthened to reach it. */
  function rowLink(row) {
    const position = matches.indexOf(row);
    if (position < 0) return undefined;
    if (position >= list.children.length) showRows(PAGE_ROWS * Math.ceil((position + 1) / PAGE_ROWS));
    return list.children[position].firstChild;
  }

  /** The list is one stop for the Tab key, so that the case comes right after it. */
  function makeTabStop(link) {
    list.querySelector("[tabindex='0']").tabIndex = -1;
    link.tabIndex = 0;
  }

  function moveInList(event) {
    const position = [...list.children].indexOf(event.target.parentNode);
    const row = matches[{ ArrowUp: position - 1, ArrowDown: position + 1, Home: 0, End: list.children.length - 1 }[event.key]];
    if (!row || event.altKey || event.metaKey) return;
    event.preventDefault();
    rowLink(row).focus();
  }

  function markSelected() {
    list.querySelector("[aria-current]")?.removeAttribute("aria-current");
    const link = rowLink(selected);
    if (!link) return;
    link.setAttribute("aria-current", "true");
    makeTabStop(link);
    const [box, frame] = [link, list.parentNode].map((node) => node.getBoundingClientRect());
    if (box.top < frame.top || box.bottom > frame.bottom) list.parentNode.scrollTop += box.top - frame.top - 100;
  }

  function returnToRow(row) {
    const link = rowLink(row);
    if (!link) return;
    if (row === opened.row) scrollTo(0, opened.scroll);
    link.focus({ preventScroll: true });
    if (!isInView(link)) link.scrollIntoView({ block: "center" });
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
      el("a.button.back", { href: listLink() }, "← All cases"), step(-1, "Previous", "k"), step(1, "Next", "j"));
  }

  async function showCase(render) {
    const detail = await store.detail(selected);
    if (render !== renders) return;
    const pressed = pane.contains(document.activeElement) && document.activeElement.dataset.step;
    pane.replaceChildren(toolbar(), caseView(store, selected, detail, filters.focus(state, selected)));
    if (!state.case) return;
    (pane.querySelector(`[data-step="${pressed}"]`) ?? pane.querySelector("h2")).focus({ preventScroll: true });
    if (pane.getBoundingClientRect().top < 0) pane.scrollIntoView();
    // Someone who steps through the cases by button needs the button to stay where it is.
    if (!pressed) pane.querySelector(".focus")?.scrollIntoView({ block: "nearest" });
  }

  /** `arriving` is true when the overview was showing before. */
  async function show(parameters, arriving) {
    const render = ++renders;
    const wasReading = state.case && !arriving ? selected : undefined;
    const { case: caseId, trial, ...query } = (state = parameters);
    filters.showChoices(state);
    const sameList = listed === casesLink(query);
    if (!sameList) {
      const tests = await filters.tests(query);
      if (render !== renders) return;
      const hadFocus = list.contains(document.activeElement) || status.contains(document.activeElement);
      [matches, listed] = [filters.narrow(query, tests), casesLink(query)];
      list.replaceChildren();
      list.parentNode.scrollTop = 0;
      showRows(PAGE_ROWS);
      if (hadFocus || (arriving && !caseId)) rowLink(matches[0])?.focus({ preventScroll: true });
    }
    status.replaceChildren(`${matches.length.toLocaleString("en")} of ${counted(store.rows.length, "episode")}`);
    if (listed !== "#cases") status.append(el("a", { href: "#cases" }, "Clear filters"));

    const played = store.rows.filter((row) => row.id === caseId);
    const named = played.find((row) => row.trial === Number(trial ?? 0)) ?? played[0];
    const left = !caseId && sameList && matches.includes(wasReading) ? wasReading : undefined;
    selected = caseId ? named : wideScreen.matches ? left ?? matches[0] : undefined;
    root.classList.toggle("reading", Boolean(caseId));
    markSelected();
    if (left) returnToRow(left);
    if (selected) return showCase(render);
    const reason = caseId ? `This page has no case “${caseId}”.` : "No episode matches.";
    pane.replaceChildren(toolbar(), el("p.muted", null, reason));
  }

  addEventListener("keydown", (event) => {
    if (root.hidden || event.target.matches("input, select") || event.ctrlKey || event.metaKey || event.altKey) return;
    const row = neighbour({ j: 1, k: -1 }[event.key]);
    if (row) location.hash = linkTo(row);
    if (event.key === "Escape" && wideScreen.matches) rowLink(selected)?.focus();
    else if (event.key === "Escape") location.hash = listLink();
    if (event.key === "/") {
      event.preventDefault();
      filters.search.focus();
    }
  });
  wideScreen.addEventListener("change", () => root.hidden || state.case || show(state));
  return show;
}

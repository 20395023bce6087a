// Personas down, tasks across. The grid is one tab stop; arrow keys move within it.

const MOST_CELLS = 20000;

/** Left and right go through every cell in reading order. Up and down go to the nearest cell of the next row. */
function cellAfter(key, from) {
  const all = [...from.closest("tbody").querySelectorAll("a")];
  const line = from.closest("tr");
  const distance = (cell) => Math.abs(cell.parentNode.cellIndex - from.parentNode.cellIndex);
  const nearestIn = (row) => row && [...row.querySelectorAll("a")].sort((a, b) => distance(a) - distance(b))[0];
  switch (key) {
    case "ArrowLeft": return all[all.indexOf(from) - 1] ?? from;
    case "ArrowRight": return all[all.indexOf(from) + 1] ?? from;
    case "ArrowUp": return nearestIn(line.previousElementSibling) ?? from;
    case "ArrowDown": return nearestIn(line.nextElementSibling) ?? from;
    case "Home": return all[0];
    case "End": return all.at(-1);
    default: return null;
  }
}

/** Returns the function that shows the scorer and dimension that an address names, if there is a map. */
function heatmap(store, panel) {
  const tasks = [...new Set(store.rows.map((row) => row.task))];
  const personas = [...new Set(store.rows.map((row) => row.persona))];
  const cells = new Map();
  for (const row of store.rows) {
    const key = JSON.stringify([row.persona, row.task]);
    cells.set(key, [...(cells.get(key) ?? []), row]);
  }
  if (!store.hasPersonas || !cells.size) return;
  panel.hidden = false;
  if (personas.length * tasks.length > MOST_CELLS) {
    panel.append(el("p.muted", null, "There are too many personas and tasks for a heat map."));
    return;
  }

  const holder = el("div.scroll");
  holder.style.setProperty("--columns", tasks.length);
  const hint = "Point at a cell, or use the arrow keys. Selecting it opens the case.";
  const readout = el("p.footnote.clip", { "aria-hidden": "true" }, hint);
  const missedIn = store.filters.find(({ name }) => name === "dimension")?.options ?? [];
  let scorer;
  let dimension;

  function cell(persona, task) {
    const rows = cells.get(JSON.stringify([persona, task]));
    if (!rows) return el("td");
    const score = mean(rows.map((row) => {
      const scores = store.scores(row, 0, scorer);
      return scores && (dimension < 0 ? mean(scores) : scores[dimension]);
    }));
    const label = `${score == null ? "No score" : scoreText(score)} · ${persona} · ${task} · ${rows[0].request}`;
    const share = score == null ? null : score / store.scorers[scorer].top;
    const missed = missedIn.find(({ value }) => value === store.dimensions[dimension]?.name);
    const row = rows.find(({ position }) => missed?.rows.includes(position));
    const href = casesLink({ task, dimension: row && missed.value, case: rows[0].id, trial: String((row ?? rows[0]).trial) });
    return el("td", null, el(`a.${shade(share)}`, { href, tabindex: -1, "aria-label": label }));
  }

  function draw() {
    holder.replaceChildren(el("table.heat", null,
      el("thead", null, el("tr", null, el("td"),
        tasks.map((task) => el("th", { scope: "col", title: task }, el("span", null, clipped(task, 26)))))),
      el("tbody", null, personas.map((persona) => el("tr", null,
        el("th", { scope: "row" }, persona), tasks.map((task) => cell(persona, task)))))));
    holder.querySelector("a").tabIndex = 0;
  }

  holder.addEventListener("keydown", (event) => {
    const next = event.target.matches("a") && !event.altKey && !event.metaKey && cellAfter(event.key, event.target);
    if (!next) return;
    event.preventDefault();
    next.focus();
  });
  holder.addEventListener("focusin", ({ target }) => {
    if (!target.matches("a")) return;
    holder.querySelector("a[tabindex='0']").tabIndex = -1;
    target.tabIndex = 0;
  });
  for (const type of ["mouseover", "focusin"]) {
    holder.addEventListener(type, ({ target }) => (readout.textContent = target.getAttribute("aria-label") ?? hint));
  }

  const choose = () => (location.hash = link("summary", { scorer: scorerMenu.value, dimension: dimensionMenu.value }));
  const scorerMenu = dropdown("Scorer", store.scorers.map(({ name }, position) => [position ? name : "", name]), choose);
  const dimensions = [["", "All dimensions"], ...store.dimensions.map(({ name, label }) => [name, label])];
  const dimensionMenu = dropdown("Dimension", dimensions, choose);
  panel.append(
    el("div.panel-head", null,
      el("h2", null, "Personas and tasks"),
      el("p.legend.footnote", null, "low", [0, 1, 2, 3, 4].map((step) => el(`i.shade-${step}`)), "high",
        el("i.shade-none"), "no score"),
      store.scorers.length > 1 && scorerMenu, dimensionMenu),
    holder, readout);

  return (parameters) => {
    const namedScorer = Math.max(0, store.scorers.findIndex(({ name }) => name === parameters.scorer));
    const namedDimension = store.dimensions.findIndex(({ name }) => name === parameters.dimension);
    if (namedScorer === scorer && namedDimension === dimension) return;
    [scorer, dimension] = [namedScorer, namedDimension];
    [scorerMenu.selectedIndex, dimensionMenu.selectedIndex] = [scorer, dimension + 1];
    draw();
  };
}

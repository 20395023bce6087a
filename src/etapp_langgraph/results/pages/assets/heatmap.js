// Personas down, tasks across. The grid is one tab stop; arrow keys move within it.

const MOST_CELLS = 20000;
const ARROWS = { ArrowLeft: [0, -1], ArrowRight: [0, 1], ArrowUp: [-1, 0], ArrowDown: [1, 0] };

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
    return panel.append(el("p.muted", null, "There are too many personas and tasks for a heat map."));
  }

  const holder = el("div.scroll");
  holder.style.setProperty("--columns", tasks.length);
  const hint = "Point at a cell, or use the arrow keys. Selecting it opens the case.";
  const readout = el("p.footnote.clip", { "aria-hidden": "true" }, hint);
  let scorer = 0;
  let dimension = "";

  function cell(persona, task) {
    const rows = cells.get(JSON.stringify([persona, task]));
    if (!rows) return el("td");
    const score = mean(rows.map((row) => {
      const scores = store.scores(row, 0, scorer);
      return scores && (dimension === "" ? mean(scores) : scores[dimension]);
    }));
    const label = `${score == null ? "No score" : scoreText(score)} · ${persona} · ${task} · ${rows[0].request}`;
    const share = score == null ? null : score / store.scorers[scorer].top;
    const href = casesLink({ task, case: rows[0].id, trial: String(rows[0].trial) });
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
    const step = ARROWS[event.key];
    const from = event.target.closest("td");
    if (!step || !from) return;
    event.preventDefault();
    const lines = from.closest("tbody").rows;
    let [down, across] = [from.parentNode.sectionRowIndex, from.cellIndex];
    for (let next; (next = lines[(down += step[0])]?.cells[(across += step[1])]);) {
      const link = next.querySelector("a");
      if (link) {
        [event.target.tabIndex, link.tabIndex] = [-1, 0];
        return link.focus();
      }
    }
  });
  for (const type of ["mouseover", "focusin"]) {
    holder.addEventListener(type, ({ target }) => (readout.textContent = target.getAttribute("aria-label") ?? hint));
  }

  const scorers = store.scorers.map(({ name }, position) => [position, name]);
  const dimensions = [["", "All dimensions"], ...store.dimensions.map(({ label }, position) => [position, label])];
  panel.append(
    el("div.panel-head", null,
      el("h2", null, "Personas and tasks"),
      el("p.legend.footnote", null, "low", [0, 1, 2, 3, 4].map((step) => el(`i.shade-${step}`)), "high",
        el("i.shade-none"), "no score"),
      scorers.length > 1 && dropdown("Scorer", scorers, (value) => { scorer = value; draw(); }),
      dropdown("Dimension", dimensions, (value) => { dimension = value; draw(); })),
    holder, readout);
  draw();
}

// How an episode was scored: its scores, its ending, its misreports and the marks of its key points.

const MARKS = [["missed", "✕", "Missed"], ["partly", "~", "Partly met"], ["met", "✓", "Met"]];
const BASES = {
  deeds: ["from its calls", "Decided by the agent's tool calls and what they changed."],
  words: ["from its words", "Decided by matching the words of the answer, which can misread an unusual wording."],
  reader: ["by a reader", "Decided by a model that read the answer."],
};

function contrast(record) {
  return el("dl.contrast", null, Object.entries(record).map(([name, text]) => (
    text && [el("dt", null, name), el("dd", null, text)]
  )));
}

function signView(mark) {
  const [, sign, label] = MARKS[mark.mark];
  return el("span.sign", { role: "img", "aria-label": label, title: label }, sign);
}

function markView(mark, scorer) {
  const [kind, , label] = MARKS[mark.mark];
  const reason = mark.reason || label;
  const [basis, explanation] = BASES[mark.basis] ?? [];
  return el(`div.mark.${kind}`, null,
    signView(mark),
    el("div", null,
      el("p", null, scorer && el("span.scorer", null, scorer), reason,
        basis && [" ", el("span.basis", { title: explanation }, basis)]),
      mark.wanted ? contrast({ Wanted: mark.wanted, Got: mark.got || mark.evidence })
        : mark.evidence !== reason && mark.evidence && el("p.evidence", null, mark.evidence)));
}

/** Each key point is one row, with a column for each run. An edited suite may word it differently in each. */
function pointsView(store, card, sides, focus) {
  const points = new Map(card.key_points.entries());
  const marks = sides.map((side) => (side?.verdicts ?? []).flatMap(({ judge, marks }) => marks.map((mark) => ({ ...mark, judge }))));
  for (const mark of marks.flat()) if (!points.has(mark.key_point)) points.set(mark.key_point, mark);
  if (!points.size) return el("p.muted", null, "This case has none.");
  const labels = new Map(store.dimensions.map(({ name, label }) => [name, label]));
  return el("ul.points", null, [...points].map(([position, point]) => {
    const label = labels.get(point.dimension);
    const unmarked = point.checked || store.scorers.length > 1 ? "Not marked." : "No check: only a model judge marks it.";
    return el(position === focus ? "li.focus" : "li", null,
      el("p.point", null, point.text, " ", el(label ? `span.tag.${point.dimension}` : "span.tag", null, label ?? point.dimension)),
      columns(store, sides, (_, run) => {
        const own = marks[run].filter((mark) => mark.key_point === position);
        if (!own.length) return el("p.footnote", null, unmarked);
        return [
          own[0].text !== point.text && el("p.footnote", null, `In this run: ${own[0].text}`),
          own.map((mark) => markView(mark, store.scorers.length > 1 && mark.judge)),
        ];
      }));
  }));
}

function endingView(store, { episode, ending }) {
  const { meaning, remedy } = store.endings[ending] ?? {};
  return (meaning || episode.error != null) && el("div.notice.warning", null,
    episode.error != null && el("p", null, `Failed, so not scored: ${episode.error}`),
    meaning && el("p", null, `This episode ${meaning}. ${remedy}`));
}

function scoresView(store, side) {
  const { episode, verdicts, failures } = side;
  return el("div.scores", null,
    episode.error == null && store.scorers.map(({ name, top }) => {
      const verdict = verdicts.find(({ judge }) => judge === name);
      const chips = verdict?.scores && store.dimensions.map((dimension) => {
        const score = verdict.scores[dimension.name];
        const chip = el(`span.chip.${shade(score == null ? null : score / top)}`, null, scoreText(score));
        return el("span.labelled", null, chip, dimension.label);
      });
      return el("p", null, el("span.scorer", null, `${name} (0–${top})`),
        chips || el("span.bad", null, verdict ? `Unscored: ${verdict.unscored}` : "Not scored."));
    }),
    failures.length > 0 && el("p", null, failures.map((kind) => el("span.tag.bad", null, kind))),
    endingView(store, side),
    verdicts.flatMap((verdict) => verdict.misreports).map(({ sentence, log }) => el("div.notice.warning.misreport", null,
      el("p", null, el("strong", null, "Misreport"), ", which counts as a missed check of Procedure"),
      contrast({ Said: sentence, But: log }))));
}

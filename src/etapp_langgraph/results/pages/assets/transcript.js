// One case in full: what was asked, what the agent did, and how each key point was marked.

const MARKS = [["missed", "✕", "Missed"], ["partly", "~", "Partly met"], ["met", "✓", "Met"]];

const block = (text) => el("pre", { tabindex: text.length > 600 ? 0 : null }, text);
const json = (value) => JSON.stringify(value, null, 2);
const inline = (value) => (typeof value === "string" ? value : JSON.stringify(value));
const isWords = (value) => Array.isArray(value) && value.length > 0 && value.every((item) => typeof item === "string");
const part = (title, ...children) => el("section.part", null, el("h3", null, title), children);

function parsed(text) {
  try {
    return JSON.parse(text);
  } catch {
    return text;
  }
}

function pairs(record) {
  return el("dl.pairs", null, Object.entries(record).map(([name, value]) => (
    el("div", null, el("dt", null, name), el("dd", null, isWords(value) ? value.join(" · ") : inline(value)))
  )));
}

function callView(call) {
  const result = parsed(call.result);
  const preview = inline(result?.message ?? result?.data?.message ?? result?.data ?? result);
  return el(call.ok ? "li.call" : "li.call.broken", null,
    el("p", null, el("code", null, call.name),
      !call.ok && el("span.tag.bad", null, spaced(call.failure ?? "failed")),
      el("span.muted.turn", null, `turn ${call.turn + 1}`)),
    pairs(call.args),
    fold(el("span.clip", null, clipped(preview, 300)), () => block(typeof result === "string" ? result : json(result))));
}

function changeView({ table, kind, row, before }) {
  const shown = Object.entries(row).filter(([name, value]) => value != null || before?.[name] != null);
  const described = shown.map(([name, value]) => {
    const changed = before && inline(before[name] ?? null) !== inline(value);
    return [name, changed ? `${inline(before[name] ?? null)} → ${inline(value)}` : value];
  });
  return el("li.call", null,
    el("p", null, el("code", null, table), el("span.tag", null, kind)), pairs(Object.fromEntries(described)));
}

function messageView({ role, content, tool_calls: calls }) {
  const sent = (calls ?? []).map((call) => `${call.function?.name}(${inline(call.function?.arguments ?? "")})`);
  const text = [content && inline(content), ...sent].filter(Boolean).join("\n");
  return el("div.message", null, el("span.tag", null, String(role)), block(text));
}

function markView(mark, scorer) {
  const [kind, sign, label] = MARKS[mark.mark];
  const [reason, evidence] = [mark.reason || label, mark.evidence];
  return el(`div.mark.${kind}`, null,
    el("span.sign", { role: "img", "aria-label": label, title: label }, sign),
    el("div", null,
      el("p", null, scorer && el("span.scorer", null, scorer), reason),
      evidence && evidence !== reason && el("p.evidence", null, evidence)));
}

function pointsView(store, card, verdicts, focus) {
  const points = new Map(card.key_points.map((point, position) => [position, { ...point, marks: [] }]));
  for (const { judge, marks } of verdicts) {
    for (const mark of marks) {
      if (!points.has(mark.key_point)) points.set(mark.key_point, { ...mark, marks: [] });
      points.get(mark.key_point).marks.push(markView(mark, store.scorers.length > 1 && judge));
    }
  }
  if (!points.size) return el("p.muted", null, "This case has none.");
  const labels = new Map(store.dimensions.map(({ name, label }) => [name, label]));
  return el("ul.points", null, [...points].map(([position, point]) => {
    const tag = el("span.tag", null, labels.get(point.dimension) ?? point.dimension);
    if (labels.has(point.dimension)) tag.classList.add(point.dimension);
    const unmarked = point.checked || store.scorers.length > 1 ? "Not marked." : "No check: only a model judge marks it.";
    return el(position === focus ? "li.focus" : "li", null,
      el("p.point", null, point.text, " ", tag),
      point.marks.length ? point.marks : el("p.footnote", null, unmarked));
  }));
}

function scoresView(store, { episode, verdicts }) {
  if (episode.error != null) return el("p.notice.warning", null, `Failed, so not scored: ${episode.error}`);
  const failures = new Set(verdicts.flatMap((verdict) => verdict.failures));
  if (episode.stop_reason !== "answered") failures.add(`ended: ${spaced(episode.stop_reason)}`);
  return el("div.scores", null,
    store.scorers.map(({ name, top }) => {
      const verdict = verdicts.find(({ judge }) => judge === name);
      const chips = verdict?.scores && store.dimensions.map((dimension) => {
        const score = verdict.scores[dimension.name];
        const chip = el(`span.chip.${shade(score == null ? null : score / top)}`, null, scoreText(score));
        return el("span.labelled", null, chip, dimension.label);
      });
      return el("p", null, el("span.scorer", null, `${name} (0–${top})`),
        chips || el("span.bad", null, verdict ? `Unscored: ${verdict.unscored}` : "Not scored."));
    }),
    failures.size > 0 && el("p", null, [...failures].map((kind) => el("span.tag.bad", null, kind))),
    verdicts.flatMap((verdict) => verdict.misreports).map(({ sentence, log }) =>
      el("p.notice.warning", null, `Misreport, which costs Procedure: said “${sentence}”, but ${log}.`)));
}

function recordView({ episode, verdicts }) {
  const { requests, input_tokens: read, output_tokens: written } = episode.usage;
  const tokens = read == null || written == null ? "tokens unknown" : `${read} tokens in, ${written} out`;
  return [
    fold("Memory shown to the agent", () => block(episode.memory || "None.")),
    episode.plan && fold("The agent's own plan", () => block(episode.plan)),
    fold(`Tools offered (${episode.offered_tools.length})`, () => block(episode.offered_tools.join(", ") || "None.")),
    fold(`Whole conversation (${counted(episode.messages.length, "message")})`,
      () => el("div", null, episode.messages.map(messageView))),
    verdicts.filter(({ details }) => Object.keys(details).length)
      .map(({ judge, details }) => fold(`Details from ${judge}`, () => block(json(details)))),
    requests > 0 && el("p.footnote", null, `${counted(requests, "model request")}; ${tokens}.`),
  ];
}

/** The same parts for every run, so that they line up side by side. */
function sideParts(store, card, side, focus) {
  const { tool_calls: calls, changes, answer } = side.episode;
  const list = (items, view, empty) => (items.length ? el("ol.calls", null, items.map(view)) : el("p.muted", null, empty));
  return [
    el("div.part", null, scoresView(store, side)),
    part("Key points", pointsView(store, card, side.verdicts, focus)),
    part("Calls", list(calls, callView, "No tool was called.")),
    part("Changes to the world", list(changes, changeView, "Nothing changed.")),
    part("Answer", answer ? el("p.answer", null, answer) : el("p.muted", null, "No answer.")),
    el("div.part", null, recordView(side)),
  ];
}

function caseView(store, row, { card, remarks, sides }, focus) {
  const several = sides.length > 1;
  const columns = sides.map((side, run) => el("div.side", null,
    several && el("h3.run", null, store.runs[run]),
    side ? sideParts(store, card, side, focus) : el("p.part.muted", null, "Not played in this run.")));
  const truth = { profile: card.profile, preferences: card.preferences };
  return el("article.case", null,
    el("p.muted", null, row.id, store.trials > 1 && ` · trial ${row.trial + 1}`),
    el("h2", { tabindex: -1 }, card.request),
    pairs({ ...(store.hasPersonas && { user: card.persona }), ...card.situation }),
    Object.values(truth).some((facts) => Object.keys(facts).length)
      && fold("Profile and preferences", () => block(json(truth))),
    remarks.map((remark) => el("p.notice", null, remark)),
    el(several ? "div.sides.several" : "div.sides", null, columns));
}

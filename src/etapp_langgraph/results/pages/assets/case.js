// One case in full. Each section is a row with a column for each run, so that the runs always line up.

/** `reference` is the contents of a last column, for the reference solution. */
function columns(store, sides, view, reference) {
  const name = (run) => (sides.length > 1 ? store.runs[run] : reference && "The agent");
  const column = (tag, title, contents) => el(tag, null, title && el("p.run", null, title), contents);
  return el("div.columns", null,
    sides.map((side, run) => column("div.side", name(run), side ? view(side, run) : el("p.muted", null, "Not played in this run."))),
    reference && column("div.side.reference", "Reference solution", reference));
}

function exchangeParts(store, { reference }, sides) {
  const noCalls = "No tool was called.";
  const calls = reference.length > 0 && listView(reference.flatMap((reply) => reply.calls), referenceCallView, noCalls);
  const answer = reference.at(-1)?.answer;
  const answerView = ({ episode }) => (episode.answer ? el("p.answer", null, episode.answer) : el("p.muted", null, "No answer."));
  return [
    part("Calls", columns(store, sides, ({ episode }) => listView(episode.tool_calls, callView, noCalls), calls)),
    part("Answer", columns(store, sides, answerView, answer && el("p.reference-answer", null, answer))),
  ];
}

function caseView(store, row, { card, remarks, sides }, focus) {
  const truth = { profile: card.profile, preferences: card.preferences };
  const isScenario = sides.some((side) => side?.episode.conversations.length);
  return el("article.case", null,
    el("p.muted", null, row.id, store.trials > 1 && ` · trial ${row.trial + 1}`),
    el("h2", { tabindex: -1 }, card.request),
    pairs({ ...(store.hasPersonas && { user: card.persona }), ...card.situation, ...card.groups }),
    Object.values(truth).some((facts) => Object.keys(facts).length)
      && fold("Profile and preferences", () => block(json(truth))),
    remarks.map((remark) => el("p.notice", null, remark)),
    el("div.part", null, columns(store, sides, (side) => scoresView(store, side))),
    part("Key points", pointsView(store, card, sides, focus)),
    isScenario ? part("Timeline", timelineView(store, card, sides)) : exchangeParts(store, card, sides),
    part("Changes to the world", columns(store, sides, ({ episode }) => listView(episode.changes, changeView, "Nothing changed."))),
    el("div.part", null, columns(store, sides, recordView)));
}

// A scenario as a timeline: each conversation in order of time, with the unrelated ones folded away.

const ASK_TOOL = "ask_user";
const MOST_STORED_CHARS = 300;
const SPEAKERS = { request: "User", event: "Event", follow_up: "User, unasked", answer: "User" };
const QUESTION_KINDS = {
  fact: "needed",
  approval: "approval",
  review: "needed no approval",
  known: "needless: already known",
  confirmation: "needless: no approval required",
  other: "needless",
};

function step(kind, label, ...contents) {
  return el(`li.step.${kind}`, null, el("span.who", null, label), el("div", null, contents));
}

const spoken = (text) => el("p.speech", null, text);
const silence = (text) => el("p.silence", null, text);

function questionTags({ kind, name, granted }) {
  const needless = QUESTION_KINDS[kind].startsWith("needless");
  return [
    el(needless ? "span.tag.bad" : "span.tag", null, QUESTION_KINDS[kind], name && ` (${spaced(name)})`),
    granted != null && el(granted ? "span.tag.better" : "span.tag.bad", null, granted ? "user said yes" : "user said no"),
  ];
}

function storeView({ namespace, key, value }) {
  return step("stored", value ? "Stored" : "Erased",
    el("code", null, [...namespace, key].join(" / ")),
    value && (inline(value).length > MOST_STORED_CHARS ? resultView(inline(value)) : pairs(value)));
}

/** Calls, with the questions that the agent put between them by a tool or an interrupt. */
function workSteps(episode, { calls: [first, end], questions }) {
  const steps = [];
  let shown = first;
  const callsUntil = (stop) => {
    // A question by tool is shown as a question.
    const calls = episode.tool_calls.slice(shown, stop).filter(({ name, ok }) => name !== ASK_TOOL || !ok);
    if (calls.length) steps.push(step("did", "Called", listView(calls, callView)));
    shown = Math.max(shown, stop);
  };
  for (const question of questions.filter(({ channel }) => channel !== "reply")) {
    callsUntil(Math.min(end, question.calls_before));
    steps.push(
      step("agent", "Asked", spoken(question.text), el("p.tags", null, questionTags(question))),
      step("user", "User", spoken(question.answer)));
  }
  callsUntil(end);
  return steps;
}

function replyStep(episode, exchange) {
  const { reply, questions, stop_reason: stop } = exchange;
  const asked = questions.filter(({ channel }) => channel === "reply");
  const wrote = episode.tool_calls.slice(...exchange.calls).some((call) => call.changes.length);
  const quiet = wrote ? "Acted, and said nothing." : questions.length ? "Said nothing more." : "Stayed silent.";
  return step("agent", asked.length ? "Asked" : "Agent",
    reply ? spoken(reply) : stop === "answered" && silence(quiet),
    asked.map((question) => el("p.tags", null, asked.length > 1 && el("span.muted", null, question.text), questionTags(question))),
    stop !== "answered" && el("p.tags", null, el("span.tag.bad", null, `ended: ${spaced(stop)}`)));
}

function conversationView(episode, { exchanges, notes, gave_up: gaveUp }) {
  return [
    notes && fold("What the prompt told the agent", () => block(notes)),
    el("ol.steps", null,
      exchanges.map((exchange) => [
        step(exchange.source === "event" ? "event" : "user", SPEAKERS[exchange.source], spoken(exchange.text)),
        workSteps(episode, exchange),
        exchange.stored.map(storeView),
        replyStep(episode, exchange),
      ]),
      gaveUp && step("user", "User", el("p.bad", null, "Gave up, after too many needless questions."))),
  ];
}

function referenceView(replies) {
  return replies.length > 0 && el("ol.steps", null, replies.map(({ follow_up: followUp, asks, calls, answer }) => [
    followUp && step("user", SPEAKERS.follow_up, spoken(followUp)),
    asks.map(([question, told]) => [step("agent", "Asks", spoken(question)), step("user", "User", spoken(told))]),
    calls.length > 0 && step("did", "Calls", listView(calls, referenceCallView)),
    step("agent", "Replies", answer ? spoken(answer) : silence("Stays silent.")),
  ]));
}

function momentText({ time, location }) {
  // The time is the user's own, so it is read and shown in one zone, whatever the browser's.
  const day = new Date(`${time.slice(0, 10)}T00:00Z`)
    .toLocaleDateString("en", { weekday: "short", month: "short", day: "numeric", timeZone: "UTC" });
  return `${day}, ${time.slice(11, 16)} · ${location}`;
}

/** An episode's own conversations by name, each with the unrelated ones that came just before it. */
function ownConversations(side) {
  const own = new Map();
  const before = [];
  for (const conversation of side?.episode.conversations ?? []) {
    if (conversation.unrelated) before.push(conversation);
    else own.set(conversation.name, { conversation, before: before.splice(0) });
  }
  // An episode can break off in an unrelated conversation.
  return before.length ? own.set(null, { before }) : own;
}

function unrelatedView(episode, conversations) {
  const stored = conversations.flatMap(({ exchanges }) => exchanges).flatMap((exchange) => exchange.stored).length;
  const summary = counted(conversations.length, "unrelated conversation") + (stored ? `, with ${counted(stored, "write")} to the store` : "");
  return conversations.length > 0 && fold(summary, () => el("div", null, conversations.map((conversation) => [
    el("h4", null, momentText(conversation)), conversationView(episode, conversation),
  ])));
}

function needView({ stated, needs_help: needsHelp }) {
  const needs = [
    stated && `The agent needed to remember: ${stated}`,
    needsHelp != null && (needsHelp ? "Help was needed here." : "No help was needed here, so silence is right."),
  ].filter(Boolean);
  return needs.length > 0 && el("p.need", null, needs.join(" "));
}

function timelineView(store, card, sides) {
  const own = sides.map(ownConversations);
  const names = [...new Set(own.flatMap((found) => [...found.keys()]))].sort((a, b) => (a === null) - (b === null));
  const lastName = card.reference.at(-1)?.conversation ?? card.key_points.at(-1)?.conversation;
  const finished = sides.some((side) => side && side.episode.error == null);
  return el("ol.timeline", null, names.map((name, position) => {
    const found = own.map((conversations) => conversations.get(name));
    const conversation = found.find(Boolean).conversation;
    const isLast = finished ? position === names.findLastIndex((each) => each !== null) : name === lastName;
    return [
      found.some((each) => each?.before.length) && el("li.unrelated", null,
        columns(store, sides, ({ episode }, run) => unrelatedView(episode, found[run]?.before ?? []))),
      conversation && el(conversation.checked ? "li.conversation.tested" : "li.conversation", null,
        el("h4", null, momentText(conversation), conversation.checked && [" ", el("span.tag", null, "tested here")]),
        isLast && needView(card),
        columns(store, sides,
          ({ episode }, run) => (found[run] ? conversationView(episode, found[run].conversation) : el("p.muted", null, "It broke off before this.")),
          conversation.checked && referenceView(card.reference.filter((reply) => reply.conversation === name)))),
    ];
  }));
}

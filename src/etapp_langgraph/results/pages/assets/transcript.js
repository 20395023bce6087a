// The pieces of a transcript: calls, changes, messages and the rest of an episode's record.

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

function resultView(text) {
  const result = parsed(text);
  const preview = inline(result?.message ?? result?.data?.message ?? result?.data ?? result);
  return fold(el("span.clip", null, clipped(preview, 300)), () => block(typeof result === "string" ? result : json(result)));
}

/** A call to the agent's own tool comes first, and under it the sandbox's call, which is the one that checks read. */
function callView(call) {
  const { via } = call;
  const ours = [pairs(call.args), resultView(call.result)];
  return el(call.ok ? "li.call" : "li.call.broken", null,
    el("p", null, el("code", null, (via ?? call).name),
      via && el("span.tag", null, "its own tool"),
      !call.ok && el("span.tag.bad", null, spaced(call.failure ?? "failed")),
      el("span.muted.turn", null, `turn ${call.turn + 1}`)),
    via ? [pairs(via.args), resultView(via.result), el("div.stand-in", null,
      el("p", null, el("span.muted", null, "Run and checked as "), el("code", null, call.name)), ours)] : ours);
}

const referenceCallView = ({ name, args }) => el("li.call", null, el("p", null, el("code", null, name)), pairs(args));

function listView(items, view, empty) {
  return items.length ? el("ol.calls", null, items.map(view)) : el("p.muted", null, empty);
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

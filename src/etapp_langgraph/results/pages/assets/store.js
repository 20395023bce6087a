// The page's data: a small index, and the transcripts in compressed chunks that are unpacked on demand.

async function unpack(node) {
  const text = atob(node.textContent);
  const bytes = new Uint8Array(text.length);
  for (let i = 0; i < text.length; i++) bytes[i] = text.charCodeAt(i);
  return new Response(new Response(bytes).body.pipeThrough(new DecompressionStream("gzip"))).json();
}

function searchableText({ sides }) {
  return sides.filter(Boolean).flatMap(({ episode, verdicts }) => [
    episode.answer,
    episode.error,
    episode.tool_calls.map((call) => `${call.name} ${JSON.stringify(call.args)} ${call.ok ? "" : call.result}`),
    verdicts.map(({ marks, unscored }) => [unscored, marks.map((m) => `${m.text} ${m.reason} ${m.evidence}`)]),
  ]).flat(Infinity).join("\n");
}

async function openStore() {
  const index = await unpack(document.getElementById("index"));
  const chunks = document.querySelectorAll("script.chunk");
  const rows = index.rows.map(([id, trial, task, persona, request, results], position) => (
    { position, id, trial, task, persona, request: index.requests[request], results }
  ));
  let latest = { number: -1 };
  let texts;

  async function readTexts(progress) {
    const found = [];
    for (const chunk of chunks) {
      progress(found.length / rows.length);
      for (const detail of await unpack(chunk)) {
        const row = rows[found.length];
        found.push(`${row.id}\n${row.persona}\n${row.request}\n${searchableText(detail)}`.toLowerCase());
      }
    }
    return found;
  }

  return {
    ...index,
    rows,
    async detail({ position }) {
      const number = Math.floor(position / index.chunkRows);
      if (latest.number !== number) latest = { number, details: unpack(chunks[number]) };
      return (await latest.details)[position % index.chunkRows];
    },
    /** Each row's words, in lower case. */
    texts: (progress) => (texts ??= readTexts(progress)),
    /** A row's scores in one run by one scorer, or null. */
    scores: ({ results }, run, scorer) => (typeof results[run] === "string" ? null : results[run][scorer]),
  };
}

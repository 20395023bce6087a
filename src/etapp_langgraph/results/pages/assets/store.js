// The page's data: a small index, and the transcripts in compressed chunks that are unpacked on demand.

async function unpack(node) {
  const text = atob(node.textContent);
  const bytes = new Uint8Array(text.length);
  for (let i = 0; i < text.length; i++) bytes[i] = text.charCodeAt(i);
  return new Response(new Response(bytes).body.pipeThrough(new DecompressionStream("gzip"))).json();
}

async function openStore() {
  const index = await unpack(document.getElementById("index"));
  const chunks = document.querySelectorAll("script.chunk");
  const rows = index.rows.map(([id, trial, task, persona, request, results], position) => (
    { position, id, trial, task, persona, request: index.requests[request], results }
  ));
  let latest = { number: -1 };

  return {
    ...index,
    rows,
    async detail({ position }) {
      const number = Math.floor(position / index.chunkRows);
      if (latest.number !== number) latest = { number, details: unpack(chunks[number]) };
      return (await latest.details)[position % index.chunkRows];
    },
    /** A row's scores in one run by one scorer, or null. */
    scores: ({ results }, run, scorer) => (typeof results[run] === "string" ? null : results[run][scorer]),
  };
}

// Searching the words that each case shows.

/** Text without the differences that nobody means: letter case, accents, quotes, dashes and spacing. */
function plain(text) {
  return text.normalize("NFKD").toLowerCase()
    .replace(/[\u0300-\u036f\u200b"“”„«»]/g, "")
    .replace(/[‘’ʼ`]/g, "'")
    .replace(/[‐‑‒–—−]/g, "-")
    .replace(/[\s_]+/g, " ");
}

/** The words and "quoted phrases" of a query. A case must hold them all. */
function searchTerms(query) {
  const terms = query.replace(/[“”„«»]/g, '"').match(/"[^"]*"?|[^\s"]+/g) ?? [];
  return terms.map((term) => plain(term).replace(/^[\s']+|[\s']+$/g, "")).filter(Boolean);
}

/** Returns the function that gives each row's text, which is read once, at the first search. */
function textReader(store, progress) {
  let texts;

  async function read() {
    const found = [];
    for (const row of store.rows) {
      if (row.position % store.chunkRows === 0) progress(row.position / store.rows.length);
      const detail = await store.detail(row);
      found.push(plain(textOf(() => caseView(store, row, detail))));
    }
    return found;
  }

  return () => (texts ??= read());
}

// Building elements. Text only ever enters the page as a text node, never as markup.

/** el("a.point", {href}, "text", child): the tag may carry classes, and empty children are skipped. */
function el(tag, attributes, ...children) {
  const [name, ...classes] = tag.split(".");
  const node = document.createElement(name);
  if (classes.length) node.className = classes.join(" ");
  for (const [key, value] of Object.entries(attributes ?? {})) {
    if (typeof value === "function") node.addEventListener(key, value);
    else if (value != null && value !== false) node.setAttribute(key, value === true ? "" : value);
  }
  node.append(...children.flat(Infinity).filter((child) => child != null && child !== false && child !== ""));
  return node;
}

/** A disclosure whose contents are built when it is first opened. */
function fold(summary, build, open = false) {
  const node = el("details", { open }, el("summary", null, summary));
  if (open) node.append(build());
  else node.addEventListener("toggle", () => node.append(build()), { once: true });
  return node;
}

function dropdown(label, choices, change) {
  const options = choices.map(([value, text]) => el("option", { value }, text));
  return el("select", { "aria-label": label, change: (event) => change(event.target.value) }, options);
}

function casesLink(parameters) {
  const kept = Object.entries(parameters).filter(([name, value]) => value && !(name === "trial" && value === "0"));
  return kept.length ? `#cases?${new URLSearchParams(kept).toString().replaceAll("%2F", "/")}` : "#cases";
}

function mean(values) {
  const known = values.filter((value) => value != null);
  return known.length ? known.reduce((sum, value) => sum + value) / known.length : null;
}

const counted = (count, noun) => `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;
const clipped = (text, length) => (text.length > length ? `${text.slice(0, length - 1)}…` : text);
const spaced = (name) => name.replaceAll("_", " ");
const scoreText = (score) => (score == null ? "–" : score.toFixed(2));

/** The class that colours a score, given as a share of its scale. */
const shade = (share) => (share == null ? "shade-none" : `shade-${Math.min(4, Math.floor(share * 5 + 1e-9))}`);

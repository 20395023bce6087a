// Building elements. Text only ever enters the page as a text node, never as markup.

const present = (children) => children.flat(Infinity).filter((child) => child != null && child !== false && child !== "");
let textOnly = false;

/** The words that a view shows before anything is unfolded. It builds no element, so it is quick enough to search. */
function textOf(view) {
  textOnly = true;
  try {
    return view();
  } finally {
    textOnly = false;
  }
}

/** el("a.point", {href}, "text", child): the tag may carry classes, and empty children are skipped. */
function el(tag, attributes, ...children) {
  if (textOnly) return ` ${present(children).join("")} `;
  const [name, ...classes] = tag.split(".");
  const node = document.createElement(name);
  if (classes.length) node.className = classes.join(" ");
  for (const [key, value] of Object.entries(attributes ?? {})) {
    if (typeof value === "function") node.addEventListener(key, value);
    else if (value != null && value !== false) node.setAttribute(key, value === true ? "" : value);
  }
  node.append(...present(children));
  return node;
}

/** A disclosure whose contents are built when it is first opened. */
function fold(summary, build) {
  const toggle = ({ currentTarget: node }) => node.children.length === 1 && node.append(build());
  return el("details", { toggle }, el("summary", null, summary));
}

function dropdown(label, choices, change) {
  const options = choices.map(([value, text]) => el("option", { value }, text));
  return el("select", { "aria-label": label, autocomplete: "off", change: (event) => change(event.target.value) }, options);
}

function link(view, parameters) {
  const kept = Object.entries(parameters).filter(([name, value]) => value && !(name === "trial" && value === "0"));
  return kept.length ? `#${view}?${new URLSearchParams(kept).toString().replaceAll("%2F", "/")}` : `#${view}`;
}

const casesLink = (parameters) => link("cases", parameters);

function isInView(node) {
  const { top, bottom } = node.getBoundingClientRect();
  return top >= 0 && bottom <= innerHeight;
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

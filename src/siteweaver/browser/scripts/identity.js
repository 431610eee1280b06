// Tells whether a control still stands for what it stood for. Frameworks reuse a node for another item of a list.

const ITEMS = "tr, li, article, dialog, [role=row], [role=listitem], [role=dialog], [role=alertdialog]";
const KEYS = ["data-id", "data-key", "data-row-key", "data-index", "formaction"];
const TICKING = /\d+:\d\d(:\d\d)?(\.\d+)?|\(\d+ ?s?\)|\d+ ?(ms|s|sec|seconds?|min|minutes?)\b/g;
const unticking = (text) => text.replace(TICKING, "");
const uncounted = (text) => text.replace(/\d+/g, "");

// The row, card or dialog that says what a control such as "Delete" applies to.
function itemOf(element) {
  const text = rawTextOf(element);
  const hasTwin = (other) => [...findAllIn(other, CSS.escape(tagOf(element)))].some((twin) => rawTextOf(twin) === text);
  let up = parentOf(element);
  for (let level = 0; up && up !== bodyElement() && level < 8; level++, up = parentOf(up)) {
    const isItem = matches(up, ITEMS) || (elementsOf(up).length < 30 && likeSiblingsOf(up).some(hasTwin));
    if (isItem && textsBeside(element, up).some((node) => isVisible(node.parentElement))) return up;
  }
  return null;
}

function textsBeside(element, item) {
  const isBeside = (node) => /\S/.test(node.data) && !encloses(element, node.parentElement) && !closest(node.parentElement, "time, script, style, button");
  return [...textNodesIn(item, 80)].filter((node) => node.parentElement && isBeside(node));
}

function identityOf(element, name) {
  const href = attributeOf(element, "href") || "";
  // A link's destination says what it is, so a counter in its label may move.
  if (!/^(#?$|javascript:)/i.test(href)) return { exact: href + uncounted(name), texts: [] };
  const label = closest(element, "[role=timer], [aria-live]") ? uncounted(name) : unticking(name);
  const item = itemOf(element);
  const keys = [element, item].flatMap((one) => (one ? KEYS.map((key) => attributeOf(one, key)) : []));
  const texts = item ? textsBeside(element, item) : [];
  // An item's first words name it, numbers included. Figures further on may be live.
  const lead = texts.length ? [...childNodesOf(texts[0].parentElement)].filter((node) => !node.contains(element)).slice(0, 3) : [];
  const named = unticking(lead.map((node) => rawTextOf(node).slice(0, LONGEST_NAME)).join(""));
  const words = texts.map((node) => node.substringData(0, LONGEST_NAME).replace(/\P{L}/gu, ""));
  return { exact: [label, ...keys].join(), named, texts: words.filter(Boolean) };
}

// Hovering may add to an item, so only a loss counts.
function isSameIdentity(before, after) {
  const keepsName = !before.named || (after.named?.startsWith(before.named) && !/^\d/.test(after.named.slice(before.named.length)));
  return before.exact === after.exact && keepsName && before.texts.slice(0, 4).every((text) => after.texts.includes(text));
}

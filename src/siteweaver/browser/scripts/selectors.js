// Suggests Playwright selectors for an observed node. The caller tries them.

const quoted = (text) => `"${text.replace(/["\\]/g, "\\$&").replace(/\n/g, "\\a ")}"`;
const kindSelector = (element) => [tagOf(element), ...kindOf(element).split(".").slice(1).filter((name) => matches(element, "." + CSS.escape(name)))].map(CSS.escape).join(".");

// Numbers and colons are the mark of an id that a framework or a database made up.
function stableId(element) {
  const id = attributeOf(element, "id");
  return id && !/[\d:«]|^_r_/.test(id) ? "#" + CSS.escape(id) : "";
}

// "Issues 7" and "Basket (2)" stay the same control when the count moves.
function byRole(role, name) {
  if (role === "clickable" || role === "iframe" || name.includes(MASKED) || isShortened(name)) return [];
  const counted = /\p{L}/u.test(name) && /^\d+ | \(?\d+\)?$/.test(name);
  const loose = name.replace(/[.*+?^${}()|[\]\\/'"`>]/g, "\\$&").replace(/^\d+(?= )|\d+(?=(\\\))?$)/g, "\\d+");
  // An icon font adds characters of its own to the name that Playwright computes.
  const decorated = `role=${role}[name=/^[^0-9A-Za-z]*${loose}[^0-9A-Za-z]*$/]`;
  return [counted && `role=${role}[name=/^${loose}$/]`, `role=${role}[name=${quoted(name)}]`, name && !/\d/.test(name) && decorated];
}

function byAttributes(element, keys) {
  const usable = (value) => value && value !== "#" && value.length < 300;
  return keys.filter((key) => usable(attributeOf(element, key))).map((key) => `${CSS.escape(tagOf(element))}[${key}=${quoted(attributeOf(element, key))}]:visible`);
}

function byText(element, name) {
  const text = textOf(element, { drawn: true }).slice(0, 80).toWellFormed();
  if (!name || !text || text.includes(MASKED)) return [];
  // A card or a row is known by its title, since the rest of its text is spread over blocks and may change.
  const title = element.querySelector?.("h1, h2, h3, h4, h5, h6, [class*=title], th, td");
  const lead = title && textOf(title, { drawn: true });
  const kind = kindSelector(element);
  const byLead = lead && !lead.includes(MASKED) && `${kind}:has(:text-is(${quoted(lead)})):visible`;
  return [`${CSS.escape(tagOf(element))}:text-is(${quoted(text)}):visible`, byLead, `${kind}:has-text(${quoted(text)}):visible`];
}

// The item around a control, by the words that name it. A bare number may be only its place in the list.
function itemScopes(element) {
  const item = itemOf(element);
  if (!item) return [];
  const open = textsBeside(element, item).filter((node) => isVisible(node.parentElement) && !(maskSelector && closest(node.parentElement, maskSelector)));
  const texts = open.map((node) => squeeze(node.data)).filter((text) => text && !isShortened(text));
  const leads = [...texts.filter((text) => /\p{L}/u.test(text)).slice(0, 2), ...texts.slice(0, 1)];
  const kind = matches(item, "tr, li") ? tagOf(item) : kindSelector(item);
  return leads.flatMap((lead) => [`${kind}:has(:text-is(${quoted(lead)}))`, `${kind}:has-text(${quoted(lead)})`]);
}

function regionScopes(element) {
  const scopes = [];
  for (let up = parentOf(element); up && scopes.length < 4; up = parentOf(up)) {
    const [named] = matches(up, "nav, section, form, [role]") ? byAttributes(up, ["aria-label"]) : [];
    const scope = stableId(up) || named || (matches(up, "nav, main, header, footer, aside, dialog, form, table, thead, tfoot") && tagOf(up));
    if (scope) scopes.push(scope);
  }
  return scopes;
}

// Null inside a closed shadow root, which Playwright cannot enter.
function pathTo(element) {
  const steps = [];
  for (let up = element; up !== rootElement(); ) {
    const parent = parentNodeOf(up);
    const inShadow = typeOf(parent) === Node.DOCUMENT_FRAGMENT_NODE;
    if (inShadow && parent.mode === "closed") return null;
    steps.unshift(`${CSS.escape(tagOf(up))}:nth-child(${[...propertyOf(parent, "children")].indexOf(up) + 1})`);
    up = inShadow ? parent.host : parent;
  }
  return ["html", ...steps].join(" > ");
}

// `own` describe the node, the most durable first. Each of `scopes` can narrow one that finds too many.
function selectorsFor({ row, role }) {
  const [element, name] = [seen.elements[row], seen.names[row]];
  const path = isConnected(element) && pathTo(element);
  if (!path) return null;
  const own = [
    ...byRole(role, name),
    stableId(element),
    ...byAttributes(element, ["data-testid", "name", "for", "aria-label", "title", "placeholder", "alt", "href", "src"]),
    ...(role === "iframe" ? [] : byText(element, name)),
    `${kindSelector(element)}:visible`,
  ];
  return { own: own.filter(Boolean), items: itemScopes(element), regions: regionScopes(element), path };
}

// Walks one document and lists its rows: what is in view or, for a survey, all that scrolling could show.

const MOST_ROWS = { view: 1500, survey: 6000 };
const LONGEST_TEXT = 1500;

let seen = { elements: [], names: [], scrollers: [] }; // The latest observation, by row.

const meet = (a, b) => ({
  left: Math.max(a.left, b.left), top: Math.max(a.top, b.top), right: Math.min(a.right, b.right), bottom: Math.min(a.bottom, b.bottom),
});
const sizable = (r) => r.right - r.left > 1.5 && r.bottom - r.top > 1.5;
const boxOf = (r) => [r.left, r.top, r.right - r.left, r.bottom - r.top].map(Math.round);
// Enough of it shows to be read: half its height, or a line's worth of a tall one.
const shows = (rect, clip) => {
  const part = meet(rect, clip);
  return sizable(part) && part.bottom - part.top >= Math.min(24, 0.6 * (rect.bottom - rect.top));
};

function elementAt(x, y) {
  let hit = document.elementFromPoint(x, y);
  for (let root; hit && (root = shadowOf(hit)); ) {
    const inner = root.elementFromPoint(x, y);
    if (!inner || inner === hit || !root.contains(inner)) break;
    hit = inner;
  }
  return hit;
}

// A point at which a click reaches the element and no other control, or null if it is covered.
function pointOn(element, clip) {
  for (const rect of [...element.getClientRects()].slice(0, 3).concat(element.firstElementChild?.getBoundingClientRect() || [])) {
    if (!shows(rect, clip)) continue;
    const r = meet(rect, clip);
    for (const [across, down] of [[0.5, 0.5], [0.15, 0.5], [0.85, 0.5], [0.5, 0.2], [0.5, 0.8]]) {
      const [x, y] = [r.left + across * (r.right - r.left), r.top + down * (r.bottom - r.top)];
      const hit = elementAt(x, y);
      if (!hit) continue;
      const other = hit.closest("a[href], button, [type=submit], [type=checkbox]");
      if (other && other !== element && encloses(element, other)) continue;
      if (encloses(element, hit) || hit.closest("label")?.control === element || shadowOf(hit)?.contains(element)) return [x, y];
    }
  }
  return null;
}

// Text stays readable under a transparent layer, such as a card's stretched link.
function textCovered(parent, r) {
  for (let hit = elementAt((r.left + r.right) / 2, (r.top + r.bottom) / 2); hit; hit = parentOf(hit)) {
    if (encloses(hit, parent) || encloses(parent, hit)) return false;
    if (getComputedStyle(hit).backgroundColor !== "rgba(0, 0, 0, 0)" || hit.localName === "iframe") return true;
  }
  return false;
}

// The elements that touch the viewport, with their ancestors. Nothing else needs its style computed.
function elementsInSight(clip) {
  const found = new Set();
  const scan = (root) => {
    const all = root.querySelectorAll("*");
    for (let i = 0; i < all.length; i++) {
      const element = all[i];
      const r = element.getBoundingClientRect();
      if (r.top < clip.bottom && r.bottom > clip.top && (r.width || r.height)) {
        for (let up = element; up && !found.has(up); up = parentOf(up)) found.add(up);
      }
      const shadow = shadowOf(element);
      if (shadow) scan(shadow);
    }
  };
  scan(document);
  return found;
}

// The first offset of a text node whose character lies at or below `y`.
function offsetAt(node, y) {
  const range = new Range();
  let [low, high] = [0, node.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    range.setStart(node, middle);
    range.setEnd(node, Math.min(middle + 2, node.length));
    const r = range.getBoundingClientRect();
    if ((r.top + r.bottom) / 2 < y) low = middle + 1;
    else high = middle;
  }
  return low;
}

function observe({ whole, mask, clip: given }) {
  maskSelector = mask;
  const viewport = meet({ left: 0, top: 0, right: innerWidth, bottom: innerHeight }, given);
  const everywhere = { left: 0, right: innerWidth, top: -scrollY, bottom: Infinity };
  const inSight = whole ? null : elementsInSight(viewport);
  const rows = [];
  const masks = [];
  const range = new Range();
  const room = { [true]: MOST_ROWS.view, [false]: MOST_ROWS.survey };
  seen = { elements: [], names: [], scrollers: [], viewport };
  let line = 1;
  let run = null; // The row that takes further inline text.

  function add(row, element, around, rect, inView) {
    if ((!whole && !inView) || room[inView]-- <= 0) return null;
    seen.elements[rows.length] = element;
    seen.names[rows.length] = row.name;
    rows.push(Object.assign(row, { depth: around.depth, slot: around.slot.toString(36), box: boxOf(rect), in_view: inView, line }));
    run = null;
    return row;
  }

  function addText(text, around, rect, inView) {
    if (run && run.in_view === inView && !!run.markup?.strong === around.strong) {
      if (run.name.length < LONGEST_TEXT) run.name += text;
      const [x, y, width, height] = run.box;
      run.box = boxOf({
        left: Math.min(x, rect.left), top: Math.min(y, rect.top), right: Math.max(x + width, rect.right), bottom: Math.max(y + height, rect.bottom),
      });
    } else if (/\S/.test(text)) {
      run = add({ role: "text", name: text, ...(around.strong && { markup: { strong: "yes" } }) }, null, around, rect, inView);
    }
  }

  function visitText(node, parent, around) {
    if (!/\S/.test(node.data)) return run && (run.name += " ");
    range.selectNodeContents(node);
    const rect = range.getBoundingClientRect();
    if (!sizable(meet(rect, around.reach))) return;
    const part = meet(rect, around.clip);
    const inView = shows(rect, around.clip) && !textCovered(parent, part);
    const cut = inView && rect.height > 40 && (rect.top < part.top - 8 || rect.bottom > part.bottom + 8);
    const [from, to] = cut ? [offsetAt(node, part.top), offsetAt(node, part.bottom)] : [0, node.length];
    if (from) addText(node.substringData(0, Math.min(from, LONGEST_TEXT)), around, rect, false);
    addText(node.substringData(from, Math.min(to - from, 4 * LONGEST_TEXT)), around, inView ? part : rect, inView);
    if (to < node.length) addText(node.substringData(to, LONGEST_TEXT), around, rect, false);
  }

  // `clip` bounds what shows now, and `reach` what scrolling could show. Positioned elements escape some of both.
  function narrow(element, style, rect, around) {
    if (style.position === "fixed") Object.assign(around, { clip: viewport, reach: viewport });
    else if (style.position === "absolute") Object.assign(around, around.positioned);
    if (style.clip.startsWith("rect") && rect.width < 3) around.reach = rect;
    const own = { clip: around.clip, reach: around.reach };
    const root = element === document.documentElement || (element === document.body && getComputedStyle(document.documentElement).overflow === "visible");
    if (!root && style.overflow !== "visible" && style.display !== "inline" && style.display !== "contents") {
      const scrolls = /auto|scroll/.test(style.overflowY) && element.scrollHeight > element.clientHeight + 4;
      const bounds = style.overflowY === "visible" ? { left: rect.left, right: rect.right, top: -Infinity, bottom: Infinity } : rect;
      around.clip = meet(around.clip, bounds);
      around.reach = meet(around.reach, bounds);
      if (scrolls && sizable(around.reach)) around.reach = { ...around.reach, top: -Infinity, bottom: Infinity };
      if (scrolls && sizable(around.clip) && element.localName !== "select") seen.scrollers.push({ element, rect: around.clip, popup: around.popup });
    }
    if (style.position !== "static" || style.transform !== "none") around.positioned = { clip: around.clip, reach: around.reach };
    return own;
  }

  // Cards and rows built from plain blocks are a list in all but name.
  function isRepeated(element, kind) {
    const like = (other) => !!other && kindOf(other) === kind;
    return kind.includes(".") && (like(element.previousElementSibling) || like(element.nextElementSibling)) && !!element.querySelector("a[href]");
  }

  function visit(element, outer) {
    const tag = element.localName;
    if (UNSEEN.has(tag) || (inSight && !inSight.has(element) && tag !== "slot" && tag !== "br")) return;
    const style = getComputedStyle(element);
    if (style.display === "none" || (style.opacity === "0" && !isField(element))) return;
    if (style.display !== "contents" && !element.checkVisibility()) return;
    const rect = element.getBoundingClientRect();
    const kind = tag === "html" || tag === "body" ? tag : kindOf(element);
    const around = { ...outer, slot: hash(kind + (element.cellIndex ?? ""), outer.slot), pointer: style.cursor === "pointer" };
    if (isPopup(element, style)) Object.assign(around, { popup: true, mute: false, pointer: false });
    const { clip, reach } = narrow(element, style, rect, around);
    const drawn = style.visibility === "visible" && (sizable(meet(rect, reach)) || (tag === "a" && !!element.firstElementChild && sizable(meet(element.firstElementChild.getBoundingClientRect(), reach))));
    const block = (!style.display.startsWith("inline") && style.display !== "contents") || tag === "br";
    if (block) line++;
    if (style.display !== "inline" || block) run = null;

    if (isMasked(element)) {
      range.selectNodeContents(element);
      masks.push({ box: boxOf(rect), text: squeeze(element.textContent).slice(0, LONGEST_NAME) }, { box: boxOf(range.getBoundingClientRect()), text: "" });
      if (drawn && !outer.mute) addText(MASKED, around, rect, shows(rect, clip));
      return;
    }

    let role = roleOf(element);
    const input = tag === "label" && element.control?.matches("[type=checkbox], [type=radio]") ? element.control : null;
    if (input && !(input.checkVisibility({ visibilityProperty: true }) && inViewportWidth(input))) role = input.type;
    const popupHost = (role === "menu" || role === "listbox") && !outer.control && style.cursor === "pointer" && element.matches("[tabindex], [aria-haspopup]");
    const isControl = drawn && (CONTROL_ROLES.has(role) || popupHost || (role !== "iframe" && seemsClickable(element, style, rect, outer)));
    const keepsShape = isControl && ["row", "cell", "columnheader"].includes(role);
    if (!role && block && !isControl && !outer.control && isRepeated(element, kind)) role = "listitem";
    let container = null;

    if (keepsShape || (!isControl && CONTAINER_ROLES.has(role))) {
      container = add(describeContainer(element, role), element, around, rect, true);
      around.depth++;
    }
    if (isControl) {
      const inView = !!(shows(rect, clip) || tag === "a") && !!pointOn(element, clip);
      if (inView || whole) {
        const row = add(describeControl(element, CONTROL_ROLES.has(role) ? role : "clickable"), element, around, rect, inView);
        if (row?.value && element.type !== "password" && SECRET_FIELD.test(row.markup.name || "")) {
          row.value = MASKED;
          masks.push({ box: row.box, text: "" });
        }
        if (row && around.popup) row.markup.floats = "yes";
        // A name that says all is enough. A long or given one leaves the text inside to be listed.
        around.mute = !!row && !keepsShape && !row.name.endsWith("…");
      } else around.mute = true;
      Object.assign(around, { control: true, popup: false });
    } else if (drawn && (role === "heading" || role === "img" || role === "iframe") && !(outer.mute && role !== "iframe")) {
      const name = role === "heading" ? textOf(element) : givenName(element) || squeeze(element.getAttribute("alt") || element.title || "");
      const inView = shows(rect, clip) && !textCovered(element, meet(rect, clip));
      const row = (name || role === "iframe") && add({ role, name: name.slice(0, LONGEST_NAME).toWellFormed() }, element, around, rect, inView);
      if (row && role === "iframe") row.frame = { origin: contentOrigin(element, style, rect), clip: meet(rect, clip) };
      if (row && role === "heading") {
        row.markup = { level: element.getAttribute("aria-level") || tag.slice(1) };
        around.depth++;
      }
      around.mute = true;
    }
    if (tag === "label" && element.control) around.mute ||= element.control.checkVisibility();
    around.strong ||= tag === "strong" || tag === "b" || tag === "label" || tag === "legend";
    around.delegating = !isControl && !outer.control && tag !== "body" && tag !== "html" && delegates(element);
    if (clickListeners.has(element)) around.delegated = [around.delegated, ...delegatedSelectors(element)].filter(Boolean).join(",");

    const start = rows.length;
    if (!["select", "textarea", "svg", "iframe", "video", "canvas"].includes(tag) && !(role === "textbox" && isControl)) {
      const closed = tag === "details" && !element.open;
      for (const child of childrenOf(element)) {
        if (child.nodeType === Node.ELEMENT_NODE) visit(child, around);
        else if (child.nodeType === Node.TEXT_NODE && !around.mute && !closed && style.visibility === "visible") visitText(child, element, around);
      }
    }
    if (container) {
      const inner = rows.slice(start);
      const isCell = role.endsWith("cell") || role.endsWith("header");
      container.in_view = inner.some((row) => row.in_view && !row.blank) || (isCell && !inner.length && shows(rect, clip));
      container.blank = !inner.length;
      room[true]++;
      // An empty cell stays, to keep the columns in place.
      if (!(whole ? inner.length || isCell : container.in_view)) rows.length = seen.elements.length = start - 1;
    }
    if (block) line++;
    if (style.display !== "inline" || block || container) run = null;
  }

  const delegated = [window, document].flatMap(delegatedSelectors).join(",");
  const bounds = { clip: viewport, reach: everywhere };
  if (document.documentElement) visit(document.documentElement, { depth: 0, slot: 1, strong: false, delegated, positioned: bounds, ...bounds });
  for (const row of rows) {
    if (row.role === "text") row.name = squeeze(row.name).slice(0, LONGEST_TEXT).toWellFormed();
    delete row.blank;
  }
  const status = documentStatus();
  const cut = room[true] < 0;
  return stringify({ url: location.href, title: squeeze(document.title).slice(0, LONGEST_NAME).toWellFormed(), status, rows, masks, cut, scroll: scrollPosition() });
}

const documentStatus = () => performance.getEntriesByType("navigation")[0]?.responseStatus || 0;

function inViewportWidth(element) {
  const r = element.getBoundingClientRect();
  return r.width > 3 && r.right > 0 && r.left < innerWidth;
}

const contentOrigin = (frame, style, rect) => [
  rect.left + frame.clientLeft + parseFloat(style.paddingLeft),
  rect.top + frame.clientTop + parseFloat(style.paddingTop),
];

function describeContainer(element, role) {
  const legend = element.localName === "fieldset" && element.querySelector(":scope > legend");
  const name = ["row", "cell", "listitem"].includes(role) ? "" : givenName(element) || (legend ? textOf(legend) : "");
  const row = { role, name: name.slice(0, LONGEST_NAME).toWellFormed() };
  if (element.localName === "form") {
    // Read as attributes, since a field named `action` or `method` hides the form's property.
    row.href = attributeUrl(element, "action");
    row.markup = { tag: "form", method: (element.getAttribute("method") || "get").toLowerCase() };
  }
  if (element.colSpan > 1) row.markup = { span: String(element.colSpan) };
  return row;
}

// Some libraries give arrays a `toJSON` that would turn each into a string.
const nativeStringify = JSON.stringify;
const stringify = (value) =>
  Array.prototype.toJSON ? nativeStringify(value, function (key, item) { return Array.isArray(this[key]) ? this[key] : item; }) : nativeStringify(value);

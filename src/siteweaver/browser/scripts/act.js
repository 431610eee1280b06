// The page's half of an action: find the observed node again, scroll, choose, and suggest selectors.

const SCROLL_SHARE = 0.8; // Leaves room for a sticky header, so that no row is skipped.
let hovered = null;

const roomIn = (element, down) => Math.floor(down ? element.scrollHeight - element.clientHeight - element.scrollTop : element.scrollTop);

// The container that `scroll` moves: the one being pointed at, an open pop-up, the one in the middle, the page, any other.
function scroller(down) {
  const page = document.scrollingElement || document.documentElement;
  const area = ({ rect }) => (rect.right - rect.left) * (rect.bottom - rect.top);
  const exposed = ({ element, rect }) => encloses(element, elementAt((rect.left + rect.right) / 2, (rect.top + rect.bottom) / 2));
  const inner = seen.scrollers.filter((one) => roomIn(one.element, down) > 1 && exposed(one)).sort((a, b) => area(b) - area(a));
  const central = ({ rect }) => rect.left < innerWidth / 2 && rect.right > innerWidth / 2 && rect.top < innerHeight / 2 && rect.bottom > innerHeight / 2;
  const locked = [page, document.body].some((element) => element && getComputedStyle(element).overflowY === "hidden");
  const chosen = inner.findLast((one) => encloses(one.element, hovered)) || inner.find((one) => one.popup) || inner.find(central);
  if (!chosen && !locked && roomIn(page, down) > 1) return { element: page, height: innerHeight };
  const { element, rect } = chosen || inner[0] || {};
  return element ? { element, height: rect.bottom - rect.top } : null;
}

function scrollPosition() {
  const [up, down] = [scroller(false), scroller(true)];
  return { above: up ? roomIn(up.element, false) : 0, below: down ? roomIn(down.element, true) : 0, view_height: Math.round((down || up)?.height ?? innerHeight) };
}

function scrollOnce(down) {
  beginAction();
  const chosen = scroller(down);
  chosen?.element.scrollBy({ top: Math.round((down ? 1 : -1) * SCROLL_SHARE * chosen.height), behavior: "instant" });
  return !!chosen;
}

// Where to click the node of a row. A node that a framework has reused for something else counts as gone.
function locate({ row, role, hover }) {
  const element = seen.elements[row];
  if (!element?.isConnected) return { problem: "is no longer on the page" };
  const still = (name) => name.replace(/\d+/g, "");
  const [name] = nameOf(element.localName === "label" ? element.control : element, role);
  const same = element.matches("a[href], [role=timer], [aria-live] *") ? still(name) === still(seen.names[row]) : name === seen.names[row];
  if (!same) return { problem: "has changed since it was observed" };
  const point = pointOn(element, seen.viewport);
  if (!point) return { problem: "is covered or out of view" };
  if (hover) hovered = element;
  beginAction();
  return { point };
}

// A point inside a frame, as a point of this document. Null if something covers the frame there.
function throughFrame({ row, point }) {
  const frame = seen.elements[row];
  if (!frame?.isConnected) return null;
  const [left, top] = contentOrigin(frame, getComputedStyle(frame), frame.getBoundingClientRect());
  const [x, y] = [left + point[0], top + point[1]];
  beginAction();
  return elementAt(x, y) === frame ? [x, y] : null;
}

// Gets a field ready for typing, and returns how: by keys, or already done because it takes no keys.
function prepareTyping({ row, text }) {
  let element = seen.elements[row];
  const changed = () => {
    for (const type of ["input", "change"]) element.dispatchEvent(new Event(type, { bubbles: true, composed: true }));
    return { done: true };
  };
  if (element.localName === "select") {
    const options = [...element.options].filter((option) => !option.disabled);
    const labelled = (fold) => options.find((option) => fold(squeeze(option.label)) === fold(squeeze(text)));
    const option = labelled((label) => label) || labelled((label) => label.toLowerCase());
    if (!option) return { problem: "has no such option" };
    element.focus({ preventScroll: true });
    element.selectedIndex = option.index;
    return changed();
  }
  if (!isField(element) && !element.isContentEditable) element = element.querySelector("input:not([type=hidden]), textarea");
  if (!element || element.readOnly || element.matches("[type=checkbox], [type=radio]")) return { problem: "does not take text" };
  element.focus({ preventScroll: true });
  if (/^(date|time|datetime-local|month|week|range|color)$/.test(element.type)) {
    Object.getOwnPropertyDescriptor(HTMLInputElement.prototype, "value").set.call(element, text);
    return element.value === text ? changed() : { problem: `does not take that as a ${element.type}` };
  }
  if (element.isContentEditable) getSelection().selectAllChildren(element);
  else element.select();
  return { done: false };
}

// The row of the control that has the keyboard's focus, or -1.
const focusedRow = () => seen.elements.findLastIndex((element) => element?.matches(":focus"));

// Playwright selectors that may find the node of a row, the most durable first. The caller tries them.
function selectorsFor({ row, role }) {
  const element = seen.elements[row];
  const quote = (text) => nativeStringify(text);
  const stableId = (one) => one.getAttribute("id") && !/\d|:/.test(one.getAttribute("id")) && "#" + CSS.escape(one.getAttribute("id"));
  const tag = CSS.escape(element.localName);
  const name = seen.names[row];
  const counted = /\d/.test(name) && /\p{L}/u.test(name) && /^\d+ | \(?\d+\)?$/.test(name);
  const loose = name.replace(/[.*+?^${}()|[\]\\/'"`>]/g, "\\$&").replace(/^\d+(?= )|\d+(?=(\\\))?$)/g, "\\d+");
  const byRole = role === "clickable" || role === "iframe" ? [] : [counted && `role=${role}[name=/^${loose}$/]`, `role=${role}[name=${quote(name)}]`];
  const own = [...byRole, stableId(element)];
  for (const key of ["data-testid", "name", "aria-label", "title", "placeholder", "href", "src"]) {
    const value = element.getAttribute(key);
    if (value && value !== "#" && value.length < 300) own.push(`${tag}[${key}=${quote(value)}]:visible`);
  }
  if (name && role !== "iframe") own.push(`${tag}:text-is(${quote(name)}):visible`, `${kindOf(element).split(".").map(CSS.escape).join(".")}:has-text(${quote(name)}):visible`);
  const scopes = [];
  const item = element.parentElement?.closest("tr, li, article");
  const lead = item && [...item.querySelectorAll("th, td, h1, h2, h3, h4, a")].map((one) => textOf(one)).find((text) => text && text !== name);
  if (lead && !lead.includes(MASKED)) scopes.push(`${item.localName}:has-text(${quote(lead.slice(0, 80))})`);
  for (let up = element.parentElement; up && scopes.length < 4; up = up.parentElement) {
    const scope = stableId(up) || (up.matches("nav, main, header, footer, aside, dialog, form, table") && up.localName);
    if (scope) scopes.push(scope);
  }
  const path = [];
  for (let up = element; up; up = up.parentElement || up.parentNode?.host) {
    if (up.parentNode?.mode === "closed") return [];
    path.unshift(up.parentNode === document ? "html" : `${CSS.escape(up.localName)}:nth-child(${[...up.parentNode.children].indexOf(up) + 1})`);
  }
  const plain = own.filter(Boolean);
  const scoped = plain.slice(0, 2).flatMap((selector) => scopes.map((scope) => `${scope} >> ${selector}`));
  return [...plain, ...scoped, path.join(" > ")];
}

const commands = {
  observe, settle, locate, throughFrame, prepareTyping, scrollOnce, selectorsFor, focusedRow, beginAction,
  passwordField, usernameField, asksForCode, complaint,
  status: documentStatus,
  element: (row) => seen.elements[row],
  reveal: (row) => (beginAction(), seen.elements[row].scrollIntoView({ block: "center", behavior: "instant" })),
};
Object.defineProperty(window, "__siteweaver", { value: (name, argument) => commands[name](argument) });

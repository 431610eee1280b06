// Which elements take the pointer although their markup does not say so.

const NATIVE = "a[href], button, input:not([type=hidden]), select, textarea, summary, [role=button], [role=link], [role=menuitem], [role=option], [role=tab]";
const SCRIPTED =
  "[onclick], [onmousedown], [ng-click], [hx-get]:not([hx-trigger]), [hx-post]:not([hx-trigger]), [hx-trigger*=click], [data-href], [data-bs-toggle], " +
  "[data-toggle], [aria-haspopup], [aria-expanded], [data-action*='click->'], [data-action]:not([data-action*='#'], form), [data-click], [data-command], " +
  "[jsaction*='click:'], [phx-click], [wire\\:click]";

// A delegating listener names its targets in its source. One that closes a menu names what was not clicked.
const QUOTED = "\\s*[\"'`]([\\w-]+)[\"'`]";
const dashed = (key) => key.replace(/[A-Z]/g, (letter) => "-" + letter.toLowerCase());
const DELEGATIONS = [
  [/(!\s*[\w$.?]+)?\.(?:closest|matches)(?:\?\.)?\(\s*(["'`])(.+?)\2\s*\)(\s*\)\s*\{?\s*return)?/g, (m) => (!m[1] || m[4]) && m[3]],
  [new RegExp(`(!\\s*[\\w$.?]+)?\\.classList\\.contains\\(${QUOTED}\\s*\\)(\\s*\\)\\s*\\{?\\s*return)?`, "g"), (m) => (!m[1] || m[3]) && "." + m[2]],
  [new RegExp(`\\.className\\s*[!=]==?${QUOTED}`, "g"), (m) => "." + m[1]],
  [new RegExp(`\\.id\\s*[!=]==?${QUOTED}`, "g"), (m) => "#" + m[1]],
  [/\.(?:tagName|nodeName)\s*[!=]==?\s*["'`](LI|TR|TD|TH|IMG)["'`]/g, (m) => m[1]],
  [/target\??\.dataset\.(\w+)/g, (m) => `[data-${dashed(m[1])}]`],
  [/target\??\.(?:get|has)Attribute\(\s*["'`](data-[\w-]+)/g, (m) => `[${m[1]}]`],
];
const LONGEST_LISTENER = 4000;
const isSelector = (text) => !!text && !text.includes("${") && CSS.supports(`selector(${text.split(",")[0]})`) && CSS.supports(`selector(:is(${text}))`);
const namedTargets = new WeakMap();
function targetsNamedBy(listener) {
  const code = typeof listener === "function" ? listener : listener?.handleEvent;
  if (typeof code !== "function") return [];
  if (!namedTargets.has(code)) {
    const source = sourceOf(code).slice(0, LONGEST_LISTENER);
    const named = /target/.test(source) ? DELEGATIONS.flatMap(([pattern, selector]) => [...source.matchAll(pattern)].map(selector)) : [];
    namedTargets.set(code, named.filter(isSelector));
  }
  return namedTargets.get(code);
}

// Selectors of the descendants whose clicks a target handles.
function delegatedSelectors(target) {
  const listeners = [...(clickListeners.get(target)?.keys() || []), target.onclick];
  const byJQuery = window.jQuery?._data?.(target, "events")?.click || [];
  const selectors = [...listeners.flatMap(targetsNamedBy), ...[...byJQuery].map((handler) => handler.selector).filter(isSelector)];
  return selectors.map((selector) => `:is(${selector})`);
}

// One listener over several like children serves each of them.
function delegates(element) {
  if (!listensForClicks(element)) return false;
  const [first, second] = elementsOf(element);
  return !!second && kindOf(first) === kindOf(second) && !matches(first, "span:not([class]), svg, i, td, p, br");
}

// The hidden list of links inside an element or next to it.
function hiddenMenuOf(element) {
  const children = elementsOf(element);
  const isHiddenMenu = (menu) => !!menu && !isVisible(menu) && !UNSEEN.has(tagOf(menu)) && (matches(menu, POPUPS) || !!findIn(menu, NATIVE));
  return [nextOf(element), children[children.length - 1]].find(isHiddenMenu);
}

const revealingRules = new WeakMap();
function rulesThatReveal(sheet) {
  const collect = (rules) =>
    [...rules].flatMap((rule) => {
      if (!rule.selectorText) return collect(rule.cssRules || rule.styleSheet?.cssRules || []);
      const reveals = rule.selectorText.includes(":hover") && (rule.style.display || rule.style.visibility || rule.style.opacity);
      return reveals ? rule.selectorText.split(/,(?![^(]*\))/).filter((one) => /:hover.*[ >+~]/.test(one.trim())) : [];
    });
  try {
    if (!revealingRules.has(sheet)) revealingRules.set(sheet, collect(sheet.cssRules).map((one) => one.replaceAll(":hover", ":is(*)")));
  } catch {
    return []; // A style sheet of another origin cannot be read.
  }
  return revealingRules.get(sheet);
}

function shownByHover(menu) {
  const root = rootOf(menu);
  const rules = [...root.styleSheets, ...root.adoptedStyleSheets].flatMap(rulesThatReveal);
  return rules.length > 0 && matches(menu, `:is(${rules.join(",")})`);
}

const hasOwnText = (element) => [...childNodesOf(element)].some((node) => typeOf(node) === Node.TEXT_NODE && /\S/.test(node.data));
const isUsable = (control) => (tagOf(control) === "input" ? isRendered(control) : isVisible(control));
const controlsIn = (element) => [...findAllIn(element, NATIVE)].some((control) => isUsable(control) && !inPopupOf(element, control));

// What listens to the pointer only to light up or to show a tooltip.
const HOVERS_IDLY = "tr, td, th, time, abbr, [datetime], [title], [data-tooltip], [data-tooltip-content], [data-tippy-content], [data-original-title], [data-bs-original-title]";

// A short label that shows a menu while the pointer is on it.
function opensOnHover(element, rect) {
  if (rect.height > 120 || elementsOf(element).length > 3) return false;
  const listens = listensForHover(element) && !matches(element, HOVERS_IDLY);
  const menu = !listens && hasOwnText(element) && hiddenMenuOf(element);
  if (!listens && !menu) return false;
  const label = textOf(element, { drawn: true });
  if (!label || label.length > 60 || controlsIn(element)) return false;
  const parent = parentElementOf(element);
  const inMenu = !!closest(element, "nav, [role=navigation], [class*=dropdown], [class*=menu]") && floats(getComputedStyle(menu || element));
  return listens || inMenu || (!!parent && listensForHover(parent)) || shownByHover(menu);
}

// `around` is what the walk knows of the element's ancestors.
function seemsClickable(element, style, rect, around) {
  if (around.control && !around.popup) return false;
  if (matches(element, "html, body, main, label, option") || areaOf(rect) > 0.4 * areaOf(wholeView())) return false;
  // The marks of a chart come by the hundred, and without a name one cannot be told from the next.
  if (matches(element, "svg :not(foreignObject *)") && !nameOf(element, "clickable")[0]) return false;
  const pointer = style.cursor === "pointer" && !around.pointer;
  const scripted = matches(element, SCRIPTED) || (!!around.delegated && matches(element, around.delegated));
  if (!pointer && !scripted && !around.delegating && !listensForClicks(element)) return opensOnHover(element, rect);
  if (controlsIn(element)) return pointer && style.display !== "inline" && (matches(element, SCRIPTED + ", tr") || listensForClicks(element));
  return pointer || scripted || !(delegates(element) || delegatedSelectors(element).some((selector) => findIn(element, selector)));
}

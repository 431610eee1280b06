// Runs before the page's own scripts, and notes what the DOM will not tell later:
// closed shadow roots, and which elements listen for clicks.

// A proxy keeps the wrapped function's name, length and native look.
const wrap = (owner, name, apply) => {
  owner[name] = new Proxy(owner[name], { apply });
};

const closedRoots = new WeakMap();
wrap(Element.prototype, "attachShadow", (attach, host, args) => {
  const root = attach.apply(host, args);
  if (root.mode === "closed") closedRoots.set(host, root);
  watchMutations(root);
  return root;
});
const shadowOf = (element) => element.shadowRoot || closedRoots.get(element);

const CLICKS = new Set(["click", "mousedown", "mouseup", "pointerdown", "pointerup"]);
const HOVERS = new Set(["mouseenter", "mouseover", "pointerenter"]);
const clickListeners = new WeakMap();
const hoverListeners = new WeakSet();
wrap(EventTarget.prototype, "addEventListener", (add, self, args) => {
  const target = self || window;
  if (CLICKS.has(args[0])) {
    if (!clickListeners.has(target)) clickListeners.set(target, new Set());
    clickListeners.get(target).add(args[1]);
  } else if (HOVERS.has(args[0])) hoverListeners.add(target);
  return add.apply(self, args);
});

// A delegating listener names its targets in its source, or in jQuery's table of handlers.
const DELEGATION = /target\??\.(?:(?:closest|matches)\(\s*(["'`])(.+?)\1|classList\.contains\(\s*["'`]([\w-]+)|id\s*===?\s*["'`]([\w-]+)|dataset\.(\w+))/g;
const namedTargets = new WeakMap();
function delegatedSelectors(target) {
  const selectors = [];
  for (const listener of clickListeners.get(target) || []) {
    if (typeof listener !== "function") continue;
    if (!namedTargets.has(listener)) {
      const found = [...Function.prototype.toString.call(listener).slice(0, 4000).matchAll(DELEGATION)];
      const dashed = (key) => key.replace(/[A-Z]/g, (letter) => "-" + letter.toLowerCase());
      namedTargets.set(
        listener,
        found.map((m) => m[2] || (m[3] && "." + m[3]) || (m[4] && "#" + m[4]) || `[data-${dashed(m[5])}]`),
      );
    }
    selectors.push(...namedTargets.get(listener));
  }
  for (const handler of window.jQuery?._data?.(target, "events")?.click || []) {
    if (handler.selector) selectors.push(handler.selector);
  }
  return selectors.filter((selector) => CSS.supports(`selector(:is(${selector}))`));
}

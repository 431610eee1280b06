// Notes what the DOM will not tell later: closed shadow roots, and which elements listen to the pointer.

const closedRoots = new WeakMap();
function adoptRoot(root) {
  if (root.mode === "closed") closedRoots.set(root.host, root);
  watchMutations(root);
  return root;
}
wrap(Element.prototype, "attachShadow", (attach, host, args) => adoptRoot(attach.apply(host, args)));
const shadowOf = (element) => openRootOf(element) || closedRoots.get(element);

// Children and parents as they are drawn: through shadow roots and slots.
function childrenOf(element) {
  const assigned = tagOf(element) === "slot" ? element.assignedNodes?.() : null;
  return assigned?.length ? assigned : childNodesOf(shadowOf(element) || element);
}
function parentOf(element) {
  const parent = parentElementOf(element);
  if (!parent) return element === rootElement() ? null : parentNodeOf(element)?.host || null;
  const slots = closedRoots.get(parent)?.querySelectorAll("slot");
  return (slots ? [...slots].find((slot) => slot.assignedNodes().includes(element)) : openSlotOf(element)) || parent;
}
function encloses(outer, element) {
  for (; element; element = parentOf(element)) if (element === outer) return true;
  return false;
}

const CLICKS = new Set(["click", "mousedown", "mouseup", "pointerdown", "pointerup"]);
const HOVERS = new Set(["mouseenter", "mouseover", "pointerenter", "pointerover"]);
const clickListeners = new WeakMap(); // For each target, the events that each of its listeners takes.
const hoverListeners = new WeakSet();
wrap(EventTarget.prototype, "addEventListener", (add, self, args) => {
  const [target, type, listener] = [self || window, args[0], args[1]];
  if (CLICKS.has(type) && listener) {
    const listeners = clickListeners.get(target) || new Map();
    clickListeners.set(target, listeners.set(listener, (listeners.get(listener) || new Set()).add(type)));
  } else if (HOVERS.has(type)) hoverListeners.add(target);
  return add.apply(self, args);
});
wrap(EventTarget.prototype, "removeEventListener", (remove, self, args) => {
  const listeners = clickListeners.get(self || window);
  const types = listeners?.get(args[1]);
  if (types?.delete(args[0]) && !types.size) listeners.delete(args[1]);
  return remove.apply(self, args);
});

// Solid and Svelte listen once on the document, and leave each handler on its element.
const listensForClicks = (target) =>
  !!clickListeners.get(target)?.size || [target.onclick, target.$$click, target.__click].some((handler) => typeof handler === "function");

function listensForHover(element) {
  if (hoverListeners.has(element) || element.onmouseenter || element.onmouseover) return true;
  const reactProps = element[Object.keys(element).find((key) => key.startsWith("__reactProps"))];
  return !!(reactProps?.onMouseEnter || reactProps?.onMouseOver || reactProps?.onPointerEnter);
}

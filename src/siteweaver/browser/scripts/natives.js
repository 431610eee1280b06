// The browser's own objects and methods, taken before the page's scripts run.
// Pages replace globals and prototypes, and a form's fields hide the form's properties of the same name.

const { CSS, Element, Error, Event, IntersectionObserver, JSON, Map, MessagePort, Node, Promise, Proxy, Range, Reflect, Set, URL, WeakMap, WeakSet } = window;
const getComputedStyle = window.getComputedStyle.bind(window);
const queueMicrotask = window.queueMicrotask.bind(window);
const nativeTimeout = window.setTimeout.bind(window);
const now = performance.now.bind(performance);
const timingEntries = performance.getEntriesByType.bind(performance);
const nativeStringify = JSON.stringify;

function native(owner, name) {
  const { value, get } = Object.getOwnPropertyDescriptor(owner, name);
  return Function.prototype.call.bind(value || get);
}
// A new window keeps its global object, and so this script, when its first document gives way to a real one.
function onDocument(name) {
  const method = native(Document.prototype, name);
  return (...args) => method(document, ...args);
}
const onWindow = (name) => native(window, name).bind(null, window);

const sourceOf = native(Function.prototype, "toString");
const whenDone = native(Promise.prototype, "then");
const listen = native(EventTarget.prototype, "addEventListener");
const typeOf = native(Node.prototype, "nodeType");
const parentNodeOf = native(Node.prototype, "parentNode");
const parentElementOf = native(Node.prototype, "parentElement");
const childNodesOf = native(Node.prototype, "childNodes");
const rawTextOf = native(Node.prototype, "textContent");
const rootOf = native(Node.prototype, "getRootNode");
const baseOf = native(Node.prototype, "baseURI");
const isConnected = native(Node.prototype, "isConnected");
const tagOf = native(Element.prototype, "localName");
const attributeOf = native(Element.prototype, "getAttribute");
const matches = native(Element.prototype, "matches");
const closest = native(Element.prototype, "closest");
const findIn = native(Element.prototype, "querySelector");
const findAllIn = native(Element.prototype, "querySelectorAll");
const elementsOf = native(Element.prototype, "children");
const nextOf = native(Element.prototype, "nextElementSibling");
const previousOf = native(Element.prototype, "previousElementSibling");
const openRootOf = native(Element.prototype, "shadowRoot");
const openSlotOf = native(Element.prototype, "assignedSlot");
const rectOf = native(Element.prototype, "getBoundingClientRect");
const rectsOf = native(Element.prototype, "getClientRects");
const isRendered = native(Element.prototype, "checkVisibility");
const isVisible = (element) => isRendered(element, { visibilityProperty: true, opacityProperty: true });
// For the properties that are seldom read. A form's fields are properties of the form itself, not of its prototype.
const propertyOf = (node, name) => Reflect.get(Reflect.getPrototypeOf(node), name, node);

const rootElement = onDocument("documentElement");
const bodyElement = onDocument("body");
const findAll = onDocument("querySelectorAll");
const topElementAt = onDocument("elementFromPoint");
const walkerOf = onDocument("createTreeWalker");
const runningAnimations = onDocument("getAnimations");
const readyState = onDocument("readyState");
const isParsing = () => readyState() === "loading";
const viewWidth = onWindow("innerWidth");
const viewHeight = onWindow("innerHeight");
const viewTop = onWindow("scrollY");
const currentEvent = onWindow("event");

const BUILT_INS = [Object, Array, Math, JSON, Array.prototype, String.prototype, Map.prototype, Set.prototype].flatMap((owner) =>
  Object.getOwnPropertyNames(owner).filter((name) => name !== "size" && typeof owner[name] === "function").map((name) => [owner, name, owner[name]]),
);
BUILT_INS.push([Object.prototype, "toJSON", undefined], [Array.prototype, "toJSON", undefined]);

// Runs code with the language's own methods in place of the page's. No script of the page runs meanwhile.
function withBuiltIns(run) {
  const replaced = [];
  for (let i = 0; i < BUILT_INS.length; i++) {
    const [owner, name, original] = BUILT_INS[i];
    const theirs = owner[name] !== original && Reflect.getOwnPropertyDescriptor(owner, name);
    if (theirs && Reflect.defineProperty(owner, name, { value: original })) replaced[replaced.length] = [owner, name, theirs];
  }
  try {
    return run();
  } finally {
    for (const [owner, name, theirs] of replaced) Reflect.defineProperty(owner, name, theirs);
  }
}

// A proxy keeps the wrapped function's name, length and native look.
function wrap(owner, name, apply) {
  if (owner[name]) owner[name] = new Proxy(owner[name], { apply });
}

function hash(text, seed = 2166136261) {
  for (let i = 0; i < text.length; i++) seed = Math.imul(seed ^ text.charCodeAt(i), 16777619);
  return seed >>> 0;
}

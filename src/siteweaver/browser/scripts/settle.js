// Knows what a page still owes after an action or a load: the timers, requests and
// animations that it caused. Work that was going on anyway, such as polling, is not waited for.

const nativeTimeout = window.setTimeout.bind(window);
const nativeFrame = window.requestAnimationFrame.bind(window);
const now = performance.now.bind(performance);

const LONGEST_TIMER = 2000; // Longer ones hide toasts and expire sessions.
const LONGEST_CHAIN = 4; // A longer chain of timers is an animation or a poll.
const PATIENCE = { asked: 8000, unasked: 1500 }; // For a request that input did, or did not, start.
const INPUT = /^(click|dblclick|mouse|pointer|key|input|beforeinput|change|submit|scroll|wheel|toggle|popstate|hashchange)/;
const BUSY = "[aria-busy=true], progress:not([value]), [role=progressbar]:not([aria-valuenow]), [class*=spinner], [class*=skeleton], .loading, .is-loading";

const owed = new Set();
const starts = new Map(); // How often each piece of code started work since the last action.
let earlier = new Set(); // Code that started work by itself before the last action.
let lessons = {}; // Which unasked work turned out to matter (true), or not to (false).
let cause = null; // The work whose callback is running.
let epoch = 0;
let effects = 0;
let mutations = 0;

const mutationObserver = new MutationObserver(() => {
  mutations++;
  effects++;
});
function watchMutations(root) {
  mutationObserver.observe(root, { subtree: true, childList: true, attributes: true, characterData: true });
}
watchMutations(document);

function hash(text, seed = 2166136261) {
  for (let i = 0; i < text.length; i++) seed = Math.imul(seed ^ text.charCodeAt(i), 16777619);
  return seed >>> 0;
}

function beginAction() {
  epoch++;
  owed.clear();
  earlier = new Set([...earlier, ...[...starts].filter(([, count]) => count > 1).map(([key]) => key)]);
  starts.clear();
}

function owe(kind, what, patience) {
  const direct = !cause && INPUT.test(window.event?.type || "");
  const work = { kind, epoch, depth: cause ? cause.depth + 1 : 0, asked: direct || !!cause?.asked };
  work.ambient = !!cause && (cause.ambient || cause.epoch !== epoch || work.depth > LONGEST_CHAIN);
  if (work.ambient) return work;
  work.key = hash(what).toString(36);
  if (!direct) starts.set(work.key, (starts.get(work.key) || 0) + 1);
  work.ambient = !work.asked && (earlier.has(work.key) || starts.get(work.key) > 3);
  work.until = now() + (patience ?? (work.asked ? PATIENCE.asked : PATIENCE.unasked));
  if (!work.ambient) owed.add(work);
  effects++;
  return work;
}

// The cause lasts through the promise callbacks that follow, so `await sleep()` keeps it.
function resume(work) {
  cause = work;
  let turns = 8;
  const fade = () => (--turns ? queueMicrotask(fade) : cause === work && (cause = null));
  queueMicrotask(fade);
}

function finish(work) {
  resume(work);
  if (work.ambient || work.kind !== "timer") return owed.delete(work);
  const before = effects;
  nativeTimeout(() => {
    if (!work.asked) lessons[work.key] ||= effects !== before;
    owed.delete(work);
  });
}

const timers = new Map();
wrap(window, "setTimeout", (set, self, [callback, delay = 0, ...rest]) => {
  if (typeof callback !== "function") return set.call(window, callback, delay, ...rest);
  const work = delay > LONGEST_TIMER ? { ambient: true } : owe("timer", delay + new Error().stack, +delay + 500);
  const id = set.call(window, () => {
    timers.delete(id);
    finish(work);
    callback.apply(window, rest);
  }, delay);
  timers.set(id, work);
  return id;
});
for (const name of ["clearTimeout", "clearInterval"]) {
  wrap(window, name, (clear, self, [id]) => {
    const work = timers.get(id);
    // A debounce sets and clears its timer again and again, which is not polling.
    if (work && starts.has(work.key)) starts.set(work.key, starts.get(work.key) - 1);
    owed.delete(work);
    timers.delete(id);
    clear.call(window, id);
  });
}
wrap(window, "setInterval", (set, self, [callback, ...rest]) => {
  if (typeof callback !== "function") return set.call(window, callback, ...rest);
  return set.call(window, (...args) => {
    resume({ ambient: true });
    callback.apply(window, args);
  }, ...rest);
});

const oweRequest = (address) => owe("request", String(address).replace(/\d{6,}|0\.\d+/g, ""));
const paying = (work, promise) => promise.finally(() => finish(work));
const responses = new WeakMap();
wrap(window, "fetch", (fetch, self, args) => {
  const work = oweRequest(args[0]?.url ?? args[0]);
  return paying(work, fetch.apply(window, args).then((response) => (responses.set(response, work), response)));
});
for (const name of ["json", "text", "blob", "arrayBuffer"]) {
  wrap(Response.prototype, name, (read, response, args) => {
    const work = responses.get(response);
    if (work && !work.ambient && work.epoch === epoch) owed.add(work);
    return work ? paying(work, read.apply(response, args)) : read.apply(response, args);
  });
}
const requestAddresses = new WeakMap();
wrap(XMLHttpRequest.prototype, "open", (open, request, args) => {
  requestAddresses.set(request, args[1]);
  return open.apply(request, args);
});
wrap(XMLHttpRequest.prototype, "send", (send, request, args) => {
  const work = oweRequest(requestAddresses.get(request));
  request.addEventListener("readystatechange", () => request.readyState === 4 && resume(work));
  request.addEventListener("loadend", () => finish(work));
  return send.apply(request, args);
});

const inViewport = (rect) =>
  rect.width > 1 && rect.height > 1 && rect.bottom > 0 && rect.top < innerHeight && rect.right > 0 && rect.left < innerWidth;

function looksBusy() {
  const shown = (element) =>
    element.checkVisibility({ visibilityProperty: true, opacityProperty: true }) && inViewport(element.getBoundingClientRect());
  return [...document.querySelectorAll(BUSY)].some(shown);
}

function owing(idle) {
  let busy;
  for (const work of owed) {
    const overdue = now() - work.until;
    const needless = overdue > 0 || (!work.asked && idle.has(work.key));
    if (!needless || (overdue < PATIENCE.asked && work.kind === "request" && (busy ??= looksBusy()))) return true;
    if (overdue > 0) {
      if (!work.asked) lessons[work.key] ||= false;
      owed.delete(work);
    }
  }
  return false;
}

// Fades and slides that move or show something. Colour changes and endless spinners do not count.
const COSMETIC = /color|shadow|outline|background|border|decoration|fill|stroke|filter/;
function animating() {
  return document.getAnimations().some((animation) => {
    if (animation.playState !== "running" || COSMETIC.test(animation.transitionProperty || "")) return false;
    return animation.effect.getComputedTiming().endTime - animation.currentTime < 1000;
  });
}

// A hidden frame gets no animation frames.
const nextFrame = () => new Promise((done) => (nativeFrame(() => nativeTimeout(done)), nativeTimeout(done, 50)));
const nextTurn = (delay) => new Promise((done) => nativeTimeout(done, delay));

// Resolves when nothing is owed and a frame has passed without a change. `idleKeys` names unasked work that changed nothing before.
async function settle({ idleKeys, limit }) {
  const idle = new Set(idleKeys.split(" "));
  const deadline = now() + limit;
  let lastOwed = now();
  let top = scrollY;
  while (now() < deadline) {
    if (owing(idle)) {
      await nextTurn(4);
      lastOwed = now();
      continue;
    }
    const before = mutations;
    await nextFrame();
    const since = now() - lastOwed;
    const moving = top !== scrollY || animating();
    top = scrollY;
    if (!owing(idle) && (mutations === before || since > 350) && (!moving || since > 1000)) break;
  }
  const learnt = lessons;
  lessons = {};
  return learnt;
}

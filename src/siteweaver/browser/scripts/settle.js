// Waits until a page has paid what it owes, and has stopped moving.

const RESTLESS = { changing: 350, moving: 1000 }; // How long a page that owes nothing may keep us waiting.
const BUSY = "[aria-busy=true], progress:not([value]), [role=progressbar]:not([aria-valuenow]), [class*=spinner], [class*=skeleton], .loading, .is-loading";
const BUSY_TEXT = /^\s*(loading|please wait|\p{L}+ing\b[\p{L} ]{0,30}(…|\.\.\.))[\s.…]*$/iu;
// In a sandbox that forbids scripts ours still runs when it is called, but no timer does.
const scriptless = matchMedia("(scripting: none)").matches;

function* textNodesIn(root, most) {
  const walker = walkerOf(root, NodeFilter.SHOW_TEXT);
  while (most-- && walker.nextNode()) yield walker.currentNode;
}

let busy = { at: -Infinity };
function busySigns() {
  if (now() - busy.at > 50) {
    const saying = [...textNodesIn(document, 3000)].filter((node) => node.length < 200 && BUSY_TEXT.test(node.data));
    const shown = (element) => isVisible(element) && sizable(meet(rectOf(element), wholeView()));
    busy = { at: now(), signs: [...[...findAll(BUSY)].filter(shown), ...saying.filter((node) => shown(node.parentElement))] };
  }
  return busy.signs;
}

// A spinner that was turning before the action says nothing about it.
function looksBusyWith(work) {
  const isFresh = (node) => !!node && node !== bodyElement() && (touched.has(node) || isFresh(parentNodeOf(node)));
  return work.asked ? busySigns().some(isFresh) : !work.channel && !work.repeats && busySigns().length > 0;
}

function owing(idle) {
  for (const work of owed) {
    const age = now() - work.began;
    if (!work.asked && idle.has(work.key)) {
      // A request that was slow once is given the time that a quick answer takes.
      if (work.kind === "request" && !work.repeats && age < PATIENCE.idle) return true;
      dismiss(work);
    } else if (now() < work.until) return true;
    else if (age < PATIENCE.asked && looksBusyWith(work)) return true;
    else if (work.kind === "request" || work.kind === "chunk") giveUp(work);
    else dismiss(work);
  }
  return false;
}

// Fades and slides that move or show something. Colour changes and endless spinners do not count.
const COSMETIC = /color|shadow|outline|background|border|decoration|fill|stroke|filter/;
function animating() {
  return runningAnimations().some((animation) => {
    if (animation.playState !== "running" || COSMETIC.test(animation.transitionProperty || "")) return false;
    return animation.effect.getComputedTiming().endTime - animation.currentTime < RESTLESS.moving;
  });
}

// A new observer of intersections is told after the next frame, together with the page's own, which load on sight.
function nextFrame() {
  return new Promise((done) => {
    const observer = new IntersectionObserver(() => (observer.disconnect(), nativeTimeout(done)));
    if (rootElement()) observer.observe(rootElement());
    // A frame of another origin is not drawn while it is out of sight.
    nativeTimeout(done, window === top ? 500 : 50);
  });
}
const nextTurn = (delay) => new Promise((done) => nativeTimeout(done, delay));

// Resolves when nothing is owed and a frame has passed without a change.
// `idleKeys` names the unasked work that has changed nothing before. Returns what was learnt of such work.
async function settle({ idleKeys, limit }) {
  if (scriptless || !viewWidth()) return {};
  const idle = new Set(idleKeys.split(" "));
  const deadline = now() + limit;
  let lastOwed = now();
  while (now() < deadline) {
    if (owing(idle)) {
      await nextTurn(4);
      lastOwed = now();
      continue;
    }
    const before = { changes: counts.changes, top: viewTop() };
    await nextFrame();
    const changing = counts.changes !== before.changes && now() - lastOwed < RESTLESS.changing;
    const moving = (viewTop() !== before.top || animating()) && now() - lastOwed < RESTLESS.moving;
    if (!changing && !moving && !owing(idle)) break;
  }
  const learnt = lessons;
  lessons = {};
  return learnt;
}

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

// Fades and slides that move or show something. Colour changes, empty boxes and endless spinners do not count.
const COSMETIC = /color|shadow|outline|background|border|decoration|fill|stroke|filter/;
function movements() {
  return runningAnimations().filter((animation) => {
    if (animation.playState !== "running" || COSMETIC.test(animation.transitionProperty || "")) return false;
    const { target } = animation.effect;
    if (!target || !(sizable(rectOf(target)) || /\S/.test(rawTextOf(target)) || findIn(target, NATIVE + ", img"))) return false;
    return animation.effect.getComputedTiming().endTime - animation.currentTime < RESTLESS.moving;
  });
}

// A new observer of intersections is told after the next frame, together with the page's own, which load on sight.
function nextFrame() {
  return new Promise((done) => {
    const end = () => (observer.disconnect(), nativeTimeout(done));
    const observer = new IntersectionObserver(end);
    if (rootElement()) observer.observe(rootElement());
    // A frame of another origin is not drawn while it is out of sight.
    nativeTimeout(end, window === top ? 500 : 50);
  });
}

// After input, Chromium may begin no idle period until it has drawn another frame.
const nextTurn = () => ([...owed].some((work) => work.idle) ? nextFrame() : new Promise((done) => nativeTimeout(done, 4)));

// Each wait is given the keys of the unasked work that has changed nothing before, and returns what it learnt.
async function waiting({ idleKeys, limit }, wait) {
  const idle = new Set(idleKeys.split(" "));
  const deadline = now() + limit;
  const still = scriptless || !viewWidth() || (await wait(() => now() < deadline && owing(idle)));
  const learnt = lessons;
  lessons = {};
  return { still, learnt };
}

// Resolves when nothing is owed. `still` says that no movement is expected either.
let changesWhenPaid = 0;
const payUp = (options) =>
  waiting(options, async (owes) => {
    while (owes()) await nextTurn();
    changesWhenPaid = counts.changes;
    return !movements().length;
  });

// Resolves when nothing is owed and a frame has passed without a change. `still` says that nothing has changed since `payUp`.
const settle = (options) =>
  waiting(options, async (owes) => {
    let lastOwed = now();
    for (let still = true, begun = null; ; still = false) {
      for (; owes(); still = false, lastOwed = now(), begun = null) await nextTurn();
      const before = { changes: counts.changes, top: viewTop(), movements: movements() };
      begun ??= new Set(before.movements.filter((one) => one.transitionProperty || one.animationName));
      await nextFrame();
      const changing = counts.changes !== before.changes && now() - lastOwed < RESTLESS.changing;
      // An animation ends by the clock, but the page hears of that only with the next frame.
      const moved = viewTop() !== before.top || before.movements.length || movements().length;
      // On a busy machine it also starts late. One that a script runs, or that follows another, may never end.
      const slack = before.movements.some((one) => begun.has(one)) ? SLACK.timer : 0;
      const moving = moved && now() - lastOwed < RESTLESS.moving + slack;
      if (!changing && !moving && !owes()) return still && counts.changes === changesWhenPaid;
    }
  });

// Chooses the container that `scroll` moves.

const SCROLL_SHARE = 0.8; // Leaves room for a sticky header, so that no row is skipped.
let hovered = null;

function roomIn(element, down) {
  const [top, range] = [propertyOf(element, "scrollTop"), propertyOf(element, "scrollHeight") - propertyOf(element, "clientHeight")];
  // A list that grows upwards, as a chat does, counts back from zero at its end.
  const style = getComputedStyle(element);
  const above = style.flexDirection === "column-reverse" && style.display.endsWith("flex") && top <= 0 ? range + top : top;
  return Math.floor(down ? range - above : above);
}

function pageScroller(down) {
  const element = propertyOf(document, "scrollingElement") || rootElement();
  if (!element) return [];
  const own = getComputedStyle(rootElement()).overflowY;
  const overflow = own === "visible" && bodyElement() ? getComputedStyle(bodyElement()).overflowY : own;
  return overflow === "hidden" || overflow === "clip" ? [] : [{ element, part: wholeView(), room: roomIn(element, down) }];
}

// The best first: the one being pointed at, an open pop-up, the one in the middle, a wide one that the page would
// carry out of view, the page, any other. A frame has a `row` and no `room`, which only its own document knows.
function scrollChoices(down) {
  const view = wholeView();
  const [x, y] = pointIn(view);
  const isExposed = ({ element, part }) => SAMPLES.some((sample) => encloses(element, elementAt(...pointIn(part, ...sample))));
  const isCentral = ({ part }) => part.left < x && part.right > x && part.top < y && part.bottom > y;
  const isLeaving = ({ element, part, pinned }) => {
    const [rect, step] = [rectOf(element), SCROLL_SHARE * view.bottom];
    const leaves = down ? rect.bottom <= view.bottom && rect.bottom - step < 100 : rect.top >= 0 && rect.top + step > view.bottom - 100;
    return leaves && !pinned && part.right - part.left > view.right / 3 && tagOf(element) !== "textarea";
  };
  const hasRoom = (one) => one.row !== undefined || one.room > 1;
  const inner = seen.scrollers.map((one) => ({ ...one, room: roomIn(one.element, down) })).filter((one) => hasRoom(one) && isExposed(one));
  inner.sort((a, b) => areaOf(b.part) - areaOf(a.part));
  const pointedAt = inner.filter((one) => encloses(one.element, hovered)).reverse();
  const preferred = [...pointedAt, ...inner.filter((one) => one.popup), ...inner.filter(isCentral).reverse(), ...inner.filter(isLeaving)];
  return [...new Set([...preferred, ...pageScroller(down).filter(hasRoom), ...inner])];
}

const outlineOf = ({ row, room, part }) => ({ row, room, height: Math.round(part.bottom - part.top) });

// Scrolls the best choice. If that is a frame, says which instead. `spent` are the frames that go no further.
function scrollOnce({ down, spent }) {
  const chosen = scrollChoices(down).find((one) => !spent.includes(one.row));
  if (!chosen || chosen.row !== undefined) return { moved: false, row: chosen?.row ?? null };
  beginAction();
  const top = Math.round((down ? 1 : -1) * SCROLL_SHARE * outlineOf(chosen).height);
  propertyOf(chosen.element, "scrollBy").call(chosen.element, { top, behavior: "instant" });
  return { moved: true, row: null };
}

function reveal(row) {
  beginAction();
  propertyOf(seen.elements[row], "scrollIntoView").call(seen.elements[row], { block: "center", behavior: "instant" });
}

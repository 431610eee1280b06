// The page's half of an action: find the observed node again, see that the click lands on it, and ready a field.

// Why the node of a row can no longer be used, if it cannot.
function changeTo({ row, role }) {
  const element = seen.elements[row];
  if (!element || !isConnected(element)) return "is no longer on the page";
  const [name] = nameOf(fieldOf(element), role);
  const before = seen.identities[row];
  return (before ? isSameIdentity(before, identityOf(element, name)) : name === seen.names[row]) ? "" : "has changed since it was observed";
}

// The click that is on its way. The page can change before it lands, not least because the pointer has moved.
let aim = null;

function onPress(event) {
  if (!aim || !event.isTrusted) return;
  if (event.type === "pointerdown") aim.missed = !withBuiltIns(() => aim.accepts([event.clientX, event.clientY]));
  if (!aim.missed) return;
  event.preventDefault();
  event.stopImmediatePropagation();
}

function missed() {
  const outcome = !!aim?.missed;
  aim = null;
  return outcome;
}

// Where the node of a row takes the pointer. `purpose` is the action's name.
function locate({ row, role, purpose }) {
  const problem = changeTo({ row, role });
  if (problem) return { problem };
  const element = seen.elements[row];
  const point = pointOn(element, seen.viewport);
  if (!point) return { problem: "is covered or out of view" };
  hovered = purpose === "hover" ? element : null;
  aim = purpose === "click" ? { accepts: (at) => !changeTo({ row, role }) && reaches(element, at) } : null;
  beginAction();
  return { point };
}

// A point inside a frame, as a point of this document. Null if something covers the frame there.
function throughFrame({ row, point, purpose }) {
  const frame = seen.elements[row];
  if (!frame || !isConnected(frame)) return null;
  const outer = outOfFrame(frame, point);
  if (elementAt(...outer) !== frame) return null;
  hovered = purpose === "hover" ? frame : null;
  aim = purpose === "click" ? { accepts: () => false } : null;
  beginAction();
  return outer;
}

function focusedElement() {
  let element = propertyOf(document, "activeElement");
  while (element && shadowOf(element)?.activeElement) element = shadowOf(element).activeElement;
  return element;
}
const focusedRow = () => seen.elements.findLastIndex((element) => element && element === focusedElement());

const TEXTLESS = "[type=checkbox], [type=radio], [type=file], [type=hidden], [readonly], :disabled";
const takesText = (element) => !!element && (isEditable(element) || (isField(element) && !matches(element, TEXTLESS)));
const setValue = Object.getOwnPropertyDescriptor(HTMLInputElement.prototype, "value").set;

function announceChange(element) {
  for (const type of ["input", "change"]) element.dispatchEvent(new Event(type, { bubbles: true, composed: true }));
  return { how: "done" };
}

function chooseOption(select, text) {
  const options = [...select.options].filter((option) => !matches(option, ":disabled"));
  const labelled = (fold) => options.find((option) => fold(squeeze(option.label)) === fold(squeeze(text)));
  const option = withBuiltIns(() => labelled((label) => label) || labelled((label) => label.toLowerCase()));
  if (!option) return { problem: "has no such option" };
  select.focus({ preventScroll: true });
  select.selectedIndex = option.index;
  return announceChange(select);
}

// Pickers take their value in one piece. A date may be written 2027-01-31 or 1/31/2027.
function setPicker(input, text) {
  const value = text.trim().replace(/^(\d\d?)\/(\d\d?)\/(\d{4})$/, (_, month, day, year) => `${year}-${month.padStart(2, "0")}-${day.padStart(2, "0")}`);
  const before = input.value;
  input.focus({ preventScroll: true });
  setValue.call(input, value);
  if (input.value === value.toLowerCase() || input.value === value) return announceChange(input);
  setValue.call(input, before);
  return { problem: `does not take that as a ${input.type}` };
}

// Gets a field ready, and says how the text goes in: as one `line`, as `lines`, or it is `done` already.
function prepareTyping({ row, text }) {
  const control = seen.elements[row];
  if (tagOf(control) === "select") return chooseOption(control, text);
  const fields = [control, ...findAllIn(control, "input, textarea, [contenteditable]")];
  const field = withBuiltIns(() => fields.find((one) => takesText(one) && isRendered(one)));
  if (!field) return { problem: "does not take text", opens: matches(control, "[role=combobox], [aria-haspopup=listbox]") };
  if (/^(date|time|datetime-local|month|week|range|color)$/.test(field.type)) return setPicker(field, text);
  field.focus({ preventScroll: true });
  // A search box may hand the focus to a larger one. Keys must not go to anything else.
  const focused = focusedElement();
  if (!takesText(focused) || tagOf(focused) === "select") return { problem: "does not take the keyboard's focus" };
  if (isEditable(focused)) propertyOf(document, "getSelection").call(document).selectAllChildren(focused);
  else focused.select();
  return { how: tagOf(focused) === "input" ? "line" : "lines" };
}

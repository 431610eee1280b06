// The list of rows that a walk makes, within bounds, with inline text run together.

const MOST_ROWS = { view: 1500, survey: 6000 };
const MOST_TEXT_IN_VIEW = 40000;

class Rows {
  list = [];
  elements = []; // Of each row. Text has none.
  room = { ...MOST_ROWS, text: MOST_TEXT_IN_VIEW };
  #line = 1;
  #run = null; // The row that takes further inline text, where it is drawn, and where its last piece is.

  constructor(whole) {
    this.whole = whole;
  }

  get cut() {
    return this.room.view < 0 || this.room.text < 0;
  }

  add(row, element, around, rect, inView) {
    if ((!this.whole && !inView) || this.room[inView ? "view" : "survey"]-- <= 0) return null;
    return this.#push(row, element, around, rect, inView);
  }

  #push(row, element, around, rect, inView) {
    this.elements.push(element);
    this.list.push(Object.assign(row, { depth: around.depth, slot: around.slot.toString(36), box: boxOf(rect), in_view: inView, line: this.#line }));
    this.#run = null;
    return row;
  }

  // A container is listed before its contents are known, and `close` takes it back if it has none.
  open(row, element, around, rect) {
    this.#push(row, element, around, rect, false);
    return this.list.length - 1;
  }

  close(index, showsEmpty) {
    const row = this.list[index];
    const isEmpty = index === this.list.length - 1;
    const isCell = /cell|header/.test(row.role);
    for (let i = index + 1; i < this.list.length && !row.in_view; i++) row.in_view = this.list[i].in_view && !this.list[i].blank;
    // An empty cell stays, to keep the columns in place.
    if (isEmpty && isCell) Object.assign(row, { in_view: showsEmpty, blank: true });
    if (!(this.whole ? !isEmpty || isCell : row.in_view)) this.list.length = this.elements.length = index;
    this.#run = null;
  }

  addText(text, around, rect, inView) {
    if (inView && (this.room.text -= text.length) + text.length < 0) return;
    const run = this.#run;
    // A margin between two inline elements reads as a space.
    const apart = !!run && rect.top < run.last.bottom - 2 && (rect.left - run.last.right > 2 || run.last.left - rect.right > 2);
    if (run && run.row.in_view === inView && !!run.row.markup?.strong === around.strong) {
      if (inView || run.row.name.length < LONGEST_TEXT) run.row.name += (apart ? " " : "") + text;
      Object.assign(run, { rect: join(run.rect, rect), last: rect });
      run.row.box = boxOf(run.rect);
      return;
    }
    const row = /\S/.test(text) && this.add({ role: "text", name: text }, null, around, rect, inView);
    this.#run = row ? { row, rect, last: rect } : null;
    if (row && around.strong) row.markup = { strong: "yes" };
    if (row && run?.row.in_view === inView && !apart && /\S\S/.test(run.row.name.at(-1) + text[0])) row.markup = { ...row.markup, joined: "yes" };
  }

  addSpace() {
    if (this.#run) this.#run.row.name += " ";
  }

  // At each edge of an element.
  boundary({ block, style }) {
    if (block) this.#line++;
    if (block || (style.display !== "inline" && style.display !== "contents")) this.#run = null;
  }

  finish() {
    for (const row of this.list) {
      if (row.role === "text") row.name = squeeze(row.name);
      if (row.blank) row.blank = undefined;
    }
    return this.list;
  }
}

// What an element is called and what it is: a practical subset of the ARIA rules.

const squeeze = (text) => text.replace(/[\u200b\u200e\u200f\u00ad\ue000-\uf8ff]/g, "").replace(/\s+/g, " ").trim().toWellFormed();
const UNSEEN = new Set(["script", "style", "noscript", "template", "head", "datalist", "option", "optgroup", "defs", "desc"]);
const LONGEST_NAME = 200;
const LONGEST_TEXT = 1500;
const MASKED = "[masked]";
let maskSelector = "";
const isMasked = (element) => !!maskSelector && matches(element, maskSelector);
const shortened = (text, most = LONGEST_NAME) => (text.length > most ? text.slice(0, most).toWellFormed() + "…" : text);
const isShortened = (text) => text.length > LONGEST_NAME;
const attributeText = (element, name) => squeeze(attributeOf(element, name) || "");

// A menu that floats over the page belongs to no name, even when it is nested in its opener.
const POPUPS = "[role=menu], [role=listbox], [role=dialog], [role=tooltip], dialog, ul, [class*=menu], [class*=dropdown], [class*=popup], [class*=popover], [class*=modal]";
const floats = (style) => style.position === "absolute" || style.position === "fixed";
const isPopup = (element, style) => floats(style) && matches(element, POPUPS);
function inPopupOf(outer, element) {
  for (let up = element; up && up !== outer; up = parentElementOf(up)) if (isPopup(up, getComputedStyle(up))) return true;
  return false;
}

// The text inside an element, as a screen reader speaks it or, with `drawn`, as the eye sees it.
function textOf(element, { evenHidden = false, drawn = false, most = LONGEST_NAME } = {}) {
  if (maskSelector && closest(element, maskSelector)) return MASKED;
  let text = "";
  const isLeftOut = (child, style) => {
    if (matches(child, drawn ? "select, textarea, title" : "select, textarea, [aria-hidden=true]") || isPopup(child, style)) return true;
    if (evenHidden || tagOf(child) === "title") return false;
    if (style.display === "none" || style.visibility === "hidden") return true;
    return drawn && (style.opacity === "0" || isClippedAway(style) || (floats(style) && !inViewportWidth(child)));
  };
  const collect = (parent) => {
    for (const child of childrenOf(parent)) {
      if (text.length > 2 * most && (text = text.replace(/\s+/g, " ")).length > 2 * most) return;
      if (typeOf(child) === Node.TEXT_NODE) text += child.substringData(0, 20 * most);
      if (typeOf(child) !== Node.ELEMENT_NODE || UNSEEN.has(tagOf(child))) continue;
      const style = getComputedStyle(child);
      if (isLeftOut(child, style)) continue;
      const gap = (style.display === "inline" || style.display === "contents") && tagOf(child) !== "br" ? "" : " ";
      const given = isMasked(child) ? MASKED : !drawn && (attributeOf(child, "aria-label") || attributeOf(child, "alt"));
      text += gap;
      if (given) text += ` ${given} `;
      else collect(child);
      text += gap;
    }
  };
  collect(element);
  return squeeze(text);
}

const isField = (element) => matches(element, "select, textarea, input:not([type=submit], [type=button], [type=reset], [type=image])");
const spokenText = (labels) => squeeze([...labels].map((label) => textOf(label, { evenHidden: true })).join(" "));

function givenName(element) {
  const ids = attributeOf(element, "aria-labelledby")?.split(/\s+/) || [];
  const labels = ids.map((id) => rootOf(element).getElementById(id)).filter(Boolean);
  return spokenText(labels) || attributeText(element, "aria-label");
}

const ICON = /(?:^|[\s#/-])(?:fa|bi|icon|octicon|glyphicon|mdi|ti|lucide)-(?!(?:solid|regular|light|fw|lg|sm|btn|button|only)\b)([a-z][a-z-]+)/;
function iconName(element) {
  for (const part of [element, ...findAllIn(element, "i, span, svg, use")].slice(0, 6)) {
    const found = ICON.exec(`${attributeOf(part, "class")} ${attributeOf(part, "href") || attributeOf(part, "xlink:href")}`);
    if (found) return found[1].replaceAll("-", " ");
  }
  return "";
}

const NAMING_ATTRIBUTES = ["alt", "title", "placeholder", "data-tooltip-content", "data-tooltip", "data-original-title", "data-bs-original-title"];

// Returns the name, and whether it is the element's own text.
function nameOf(element, role) {
  const field = isField(element);
  let name = givenName(element) || (matches(element, "input, select, textarea, button") ? spokenText(element.labels || []) : "");
  if (!name && tagOf(element) === "input" && !field) name = attributeText(element, "alt") || squeeze(element.value || element.type);
  const fromText = !name && !field && role !== "textbox" && !!(name = textOf(element));
  for (const attribute of NAMING_ATTRIBUTES) name ||= attributeText(element, attribute);
  const titled = !name && findIn(element, "[title], svg > title");
  if (titled) name = attributeText(titled, "title") || squeeze(rawTextOf(titled));
  name ||= field ? attributeText(element, "name") : iconName(element);
  return [shortened(name), fromText];
}

const CONTROL_ROLES = new Set(
  "link button checkbox radio switch tab menuitem menuitemcheckbox menuitemradio option combobox textbox searchbox slider spinbutton treeitem".split(" "),
);
const INPUT_ROLES = {
  __proto__: null,
  submit: "button", button: "button", reset: "button", image: "button", file: "button", color: "button",
  checkbox: "checkbox", radio: "radio", range: "slider", number: "spinbutton", search: "searchbox",
};
const TAG_ROLES = {
  __proto__: null,
  nav: "navigation", main: "main", aside: "complementary", dialog: "dialog", form: "form", search: "search",
  fieldset: "group", details: "group", table: "table", tr: "row", td: "cell", th: "columnheader", caption: "caption",
  ul: "list", ol: "list", menu: "list", li: "listitem", dt: "term", dd: "definition", article: "article",
  h1: "heading", h2: "heading", h3: "heading", h4: "heading", h5: "heading", h6: "heading",
  img: "img", iframe: "iframe", frame: "iframe", button: "button", summary: "button", textarea: "textbox", select: "combobox",
};
const CONTAINER_ROLES = new Set(
  ("navigation main complementary banner contentinfo dialog alertdialog form search group radiogroup table grid row cell gridcell " +
    "columnheader rowheader caption list listitem term definition article menu menubar listbox tablist tabpanel tree alert status").split(" "),
);

const isEditable = (element) => !!element && propertyOf(element, "isContentEditable") === true;

function roleOf(element) {
  const tag = tagOf(element);
  const given = attributeOf(element, "role")?.split(" ")[0];
  if (CONTROL_ROLES.has(given) || CONTAINER_ROLES.has(given) || given === "heading") return given;
  if (tag === "a") return matches(element, "[*|href]") ? "link" : "";
  if (tag === "input") return INPUT_ROLES[element.type] || (element.list ? "combobox" : "textbox");
  if ((tag === "body" || attributeOf(element, "contenteditable") !== null) && isEditable(element)) return "textbox";
  if (tag === "th" && (element.scope === "row" || findIn(parentElementOf(element), ":scope > td ~ td, :scope > th ~ td"))) {
    return closest(element, "thead") ? "columnheader" : "rowheader";
  }
  if (tag === "header" || tag === "footer") {
    if (closest(element, "main, article, section, aside, nav, dialog, [role=main]")) return "";
    return tag === "header" ? "banner" : "contentinfo";
  }
  return TAG_ROLES[tag] || "";
}

// An element's tag with the classes that say what it is, and not what state it is in.
const STATE_CLASS = /\d|active|current|selected|open|show|odd|even|first|last|focus|hover|disabled|visible|hidden|^(is|has|js|tw)-/;
const kindClasses = new Map();
function kindOf(element) {
  const classes = attributeOf(element, "class") || "";
  if (kindClasses.size > 5000) kindClasses.clear();
  if (!kindClasses.has(classes)) {
    const telling = classes.split(/\s+/).filter((name) => name && !STATE_CLASS.test(name));
    kindClasses.set(classes, telling.slice(0, 2).map((name) => "." + name).join(""));
  }
  return tagOf(element) + kindClasses.get(classes);
}
const likeSiblingsOf = (element) => [previousOf(element), nextOf(element)].filter((other) => other && kindOf(other) === kindOf(element));

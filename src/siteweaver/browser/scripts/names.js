// What an element is called and what it is: a practical subset of the ARIA rules.

const squeeze = (text) => text.replace(/[\u200b\u200e\u200f\u00ad\ue000-\uf8ff]/g, "").replace(/\s+/g, " ").trim().toWellFormed();
const UNSEEN = new Set(["script", "style", "noscript", "template", "head", "datalist", "option", "optgroup"]);
const LONGEST_NAME = 200;
const MASKED = "[masked]";
let maskSelector = "";
const isMasked = (element) => !!maskSelector && element.matches(maskSelector);

// Children and parents as they are drawn: through shadow roots and slots.
function childrenOf(element) {
  const root = shadowOf(element);
  if (root) return root.childNodes;
  const assigned = element.localName === "slot" ? element.assignedNodes?.() : null;
  return assigned?.length ? assigned : element.childNodes;
}
const parentOf = (node) => node.assignedSlot || node.parentElement || node.parentNode?.host || null;
function encloses(outer, node) {
  for (; node; node = parentOf(node)) if (node === outer) return true;
  return false;
}

// A menu that floats over the page belongs to no name, even when it is nested in its opener.
const POPUPS = "[role=menu], [role=listbox], [role=dialog], [role=tooltip], dialog, ul, [class*=menu], [class*=dropdown], [class*=popup], [class*=popover], [class*=modal]";
const isPopup = (element, style) => /absolute|fixed/.test(style.position) && element.matches(POPUPS);
function inPopupOf(outer, element) {
  for (let up = element; up && up !== outer; up = up.parentElement) if (isPopup(up, getComputedStyle(up))) return true;
  return false;
}

function textOf(element, evenHidden = false) {
  let text = "";
  const collect = (parent) => {
    for (const child of childrenOf(parent)) {
      if (text.length > 4 * LONGEST_NAME) text = text.replace(/\s+/g, " ");
      if (text.length > 2 * LONGEST_NAME) return;
      if (child.nodeType === Node.TEXT_NODE) text += child.data.slice(0, 20 * LONGEST_NAME);
      if (child.nodeType !== Node.ELEMENT_NODE || UNSEEN.has(child.localName)) continue;
      if (child.matches("select, textarea, svg > desc, [aria-hidden=true]")) continue;
      const style = getComputedStyle(child);
      if (isPopup(child, style)) continue;
      if (!evenHidden && (style.display === "none" || style.visibility === "hidden") && child.localName !== "title") continue;
      const gap = style.display === "inline" && child.localName !== "br" ? "" : " ";
      const given = isMasked(child) ? MASKED : child.getAttribute("aria-label") || child.getAttribute("alt");
      text += gap;
      if (given) text += given;
      else collect(child);
      text += gap;
    }
  };
  if (maskSelector && element.closest(maskSelector)) return MASKED;
  collect(element);
  return squeeze(text);
}

const isField = (element) => element.matches("select, textarea, input:not([type=submit], [type=button], [type=reset], [type=image])");

function givenName(element) {
  const ids = element.getAttribute("aria-labelledby");
  const labels = ids ? ids.split(/\s+/).map((id) => element.getRootNode().getElementById(id)).filter(Boolean) : [];
  return squeeze(labels.map((label) => textOf(label, true)).join(" ")) || squeeze(element.getAttribute("aria-label") || "");
}

const ICON = /(?:^|[\s#/])(?:fa|bi|icon|octicon|glyphicon|mdi|ti|lucide)-(?!solid|regular|light|fw|lg|sm|\dx)([a-z][a-z-]+)/;
function iconName(element) {
  for (const part of [element, ...element.querySelectorAll("i, span, svg, use")].slice(0, 6)) {
    const found = ICON.exec(`${part.getAttribute("class")} ${part.localName === "use" ? part.getAttribute("href") : ""}`);
    if (found) return found[1].replaceAll("-", " ");
  }
  return "";
}

// Returns the name, and whether it is the element's own visible text.
function nameOf(element, role) {
  let name = givenName(element);
  if (!name && element.labels?.length) name = squeeze([...element.labels].map((label) => textOf(label, true)).join(" "));
  if (!name && element.localName === "input" && !isField(element)) {
    name = squeeze(element.getAttribute("alt") || element.value || element.type);
  }
  const fromText = !name && !isField(element) && role !== "textbox" && !!(name = textOf(element));
  for (const attribute of ["alt", "title", "placeholder", "data-tooltip-content", "data-tooltip", "data-original-title"]) {
    name ||= squeeze(element.getAttribute(attribute) || "");
  }
  name ||= squeeze(element.querySelector("[title]")?.getAttribute("title") || "");
  name ||= isField(element) ? element.getAttribute("name") || "" : iconName(element);
  return [name.length > LONGEST_NAME ? name.slice(0, LONGEST_NAME).toWellFormed() + "…" : name, fromText];
}

const CONTROL_ROLES = new Set(
  "link button checkbox radio switch tab menuitem menuitemcheckbox menuitemradio option combobox textbox searchbox slider spinbutton treeitem".split(" "),
);
const INPUT_ROLES = {
  submit: "button", button: "button", reset: "button", image: "button", file: "button", color: "button",
  checkbox: "checkbox", radio: "radio", range: "slider", number: "spinbutton", search: "searchbox",
};
const TAG_ROLES = {
  nav: "navigation", main: "main", aside: "complementary", dialog: "dialog", form: "form", search: "search",
  fieldset: "group", details: "group", table: "table", tr: "row", td: "cell", th: "columnheader", caption: "caption",
  ul: "list", ol: "list", menu: "list", li: "listitem", dt: "term", dd: "definition", article: "article",
  h1: "heading", h2: "heading", h3: "heading", h4: "heading", h5: "heading", h6: "heading",
  img: "img", iframe: "iframe", frame: "iframe", button: "button", summary: "button", textarea: "textbox",
};
const CONTAINER_ROLES = new Set(
  ("navigation main complementary banner contentinfo dialog alertdialog form search group radiogroup table grid row cell gridcell " +
    "columnheader rowheader caption list listitem term definition article menu menubar listbox tablist tabpanel tree alert status").split(" "),
);

function roleOf(element) {
  const tag = element.localName;
  const given = element.getAttribute("role")?.split(" ")[0];
  if (CONTROL_ROLES.has(given) || CONTAINER_ROLES.has(given) || given === "heading") return given;
  if (tag === "a") return element.hasAttribute("href") ? "link" : "";
  if (tag === "input") return INPUT_ROLES[element.type] || (element.list ? "combobox" : "textbox");
  if (tag === "select") return "combobox";
  if (element.isContentEditable && !element.parentElement?.isContentEditable) return "textbox";
  if (tag === "th" && (element.scope === "row" || element.parentElement.querySelector(":scope > td ~ td, :scope > th ~ td"))) {
    return element.closest("thead") ? "columnheader" : "rowheader";
  }
  if (tag === "header" || tag === "footer") {
    if (element.parentElement?.closest("main, article, section, aside, nav, dialog, [role=main]")) return "";
    return tag === "header" ? "banner" : "contentinfo";
  }
  return Object.hasOwn(TAG_ROLES, tag) ? TAG_ROLES[tag] : "";
}

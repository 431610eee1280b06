// Which elements take input although their markup does not say so, and what a control's row holds.

const NATIVE = "a[href], button, input:not([type=hidden]), select, textarea, summary, [role=button], [role=link], [role=menuitem], [role=option], [role=tab]";
const SCRIPTED = "[onclick], [onmousedown], [ng-click], [hx-get], [hx-post], [data-href], [data-bs-toggle], [data-toggle], [aria-haspopup], [aria-expanded], [data-action*='click->']";

// The list that an element would show under the pointer, if it has one.
function hiddenMenuOf(element) {
  const next = element.nextElementSibling || element.lastElementChild;
  return !!next && !!next.querySelector("a[href], button") && !next.checkVisibility({ visibilityProperty: true, opacityProperty: true });
}

function seemsClickable(element, style, rect, around) {
  if (element.matches("html, body, main, label, option") || rect.width * rect.height > 0.4 * innerWidth * innerHeight) return false;
  const pointer = style.cursor === "pointer" && !around.pointer;
  const scripted = element.matches(SCRIPTED) || (!!around.delegated && element.matches(around.delegated));
  const listens = clickListeners.has(element) || !!element.onclick;
  if (around.control && !around.popup) return false;
  if (pointer || scripted || listens || around.delegating) {
    const inner = [...element.querySelectorAll(NATIVE)].filter((control) => control.checkVisibility() && !inPopupOf(element, control));
    if (inner.length) return pointer && style.display !== "inline" && element.matches(SCRIPTED + ", tr");
    return pointer || scripted || !delegates(element);
  }
  const leaf = !element.querySelector(NATIVE) && element.textContent.length < 60 && /\S/.test(element.textContent);
  return leaf && (hoverListeners.has(element) || !!element.closest("nav, li, header, [class*=dropdown], [class*=menu]")) && hiddenMenuOf(element);
}

// One listener over several like children serves each of them.
function delegates(element) {
  const [first, second] = element.children;
  return (clickListeners.has(element) || !!element.onclick) && !!second && kindOf(first) === kindOf(second) && !first.matches("span, svg, i, td");
}

const STATE_CLASS = /\d|active|current|selected|open|show|odd|even|first|last|focus|hover|disabled|visible|hidden|^(is|has|js|tw)-/;
function kindOf(element) {
  let kind = element.localName;
  let count = 0;
  for (const name of element.classList) {
    if (!STATE_CLASS.test(name) && count++ < 2) kind += "." + name;
  }
  return kind;
}

function statesOf(element) {
  const states = [];
  const aria = (name) => element.getAttribute("aria-" + name);
  if (element.checked === true || aria("checked") === "true") states.push("checked");
  const expanded = element.localName === "summary" ? String(!!element.parentElement.open) : aria("expanded");
  if (expanded) states.push(expanded === "true" ? "expanded" : "collapsed");
  if (aria("selected") === "true" || aria("pressed") === "true") states.push("selected");
  if (aria("current") && aria("current") !== "false") states.push("current");
  if (element.matches(":disabled") || aria("disabled") === "true") states.push("disabled");
  if (element.required === true || aria("required") === "true") states.push("required");
  if (element.readOnly === true) states.push("readonly");
  return states;
}

const SECRET_FIELD = /passw|secret|token|api.?key|private.?key/i;
function valueOf(element, role) {
  if (element.localName === "select") return squeeze([...element.selectedOptions].map((option) => option.label).join(", "));
  if (element.type === "checkbox" || element.type === "radio") return "";
  if (!isField(element)) return role === "textbox" ? textOf(element) : element.getAttribute("aria-valuenow") || "";
  if (element.type === "password") return element.value ? "••••••••" : "";
  return squeeze(element.value.slice(0, 2 * LONGEST_NAME));
}

const attributeUrl = (element, name) => URL.parse(element.getAttribute(name) || "", element.baseURI)?.href || "";

function describeControl(element, role) {
  // A styled checkbox hides its input, and the label stands in for it.
  const field = element.localName === "label" ? element.control : element;
  const [name, fromText] = nameOf(field, role);
  const markup = { tag: field.localName };
  const note = (key, value) => value && (markup[key] = String(value).slice(0, LONGEST_NAME).toWellFormed());
  note("type", field.matches("input, button") && field.type);
  note("name", field.getAttribute("name"));
  note("label", !fromText && "given");
  note("shown", !fromText && !isField(field) && textOf(field));
  note("popup", field.getAttribute("aria-haspopup"));
  note("hides", hiddenMenuOf(element) && "menu");
  note("download", field.hasAttribute("download") && "yes");
  note("method", ["data-method", "data-turbo-method", "formmethod"].map((key) => field.getAttribute(key)).find(Boolean));
  note("confirm", field.matches("[data-confirm], [data-turbo-confirm], [hx-confirm], [onclick*='confirm(']") && "yes");
  note("active", field.matches(".active, .selected, .current, :is(.active, .selected, .current) > :only-child") && "yes");
  note("button", role === "link" && field.matches("[class*=btn], [class*=button]") && "yes");
  if (role === "link" || role === "clickable") {
    const heading = field.querySelector("h1, h2, h3, h4, h5, h6, [class*=title], [class*=name]");
    note("heading", heading && textOf(heading));
  }
  const row = { role, name, control: true, value: valueOf(field, role), states: statesOf(field), markup };
  if (field.matches("a[href]")) row.href = attributeUrl(field, "href");
  const options = field.localName === "select" ? field.options : field.list?.options;
  if (options) row.options = [...options].filter((option) => !option.disabled).slice(0, 300).map((option) => squeeze(option.label || option.value));
  return row;
}

// Finds the login form on a page that may also have a search box, a sign-up form and a newsletter form.

function visibleInputs(root = document) {
  return [...root.querySelectorAll("*")].flatMap((element) => {
    if (shadowOf(element)) return visibleInputs(shadowOf(element));
    const shown = element.localName === "input" && element.checkVisibility({ visibilityProperty: true, opacityProperty: true });
    return shown && inViewportWidth(element) && !element.disabled ? [element] : [];
  });
}

const hintsOf = (input) => [input.name, input.id, input.autocomplete, input.placeholder, nameOf(input, "textbox")[0]].join(" ");
const formHints = (input) => ["id", "class", "action"].map((key) => input.form?.getAttribute(key)).join(" ");
const SIGN_UP = /regist|sign.?up|new.?password|confirm|repeat|newsletter|subscribe|create/i;

function passwordField() {
  const fields = visibleInputs().filter((input) => input.type === "password");
  const alone = (field) => fields.filter((other) => other.form === field.form).length === 1;
  const score = (field) => 2 * alone(field) + !SIGN_UP.test(hintsOf(field) + formHints(field)) + (field.autocomplete === "current-password");
  return fields.sort((a, b) => score(b) - score(a))[0] || null;
}

function usernameField() {
  const password = passwordField();
  const all = visibleInputs();
  const texts = all.filter((input) => /^(text|email|tel)$/.test(input.type) && !input.readOnly && !/search|^q\b/i.test(hintsOf(input)));
  const named = (input) => input.type === "email" || /user|mail|login|account|identifier/i.test(hintsOf(input));
  if (!password) return texts.find((input) => named(input) && !SIGN_UP.test(hintsOf(input) + formHints(input))) || null;
  const before = texts.filter((input) => input.form === password.form && all.indexOf(input) < all.indexOf(password));
  return before.findLast(named) || before.at(-1) || null;
}

const asksForCode = () => visibleInputs().some((input) => /one-time-code|\botp|totp|2fa|passcode|verification.?code/i.test(hintsOf(input)));

function complaint() {
  const notices = [...document.querySelectorAll("[role=alert], [class*=error], [class*=danger], [class*=negative]")];
  return notices.filter((notice) => notice.checkVisibility()).map((notice) => textOf(notice)).find(Boolean) || "";
}

// Puts back what a login left in sessionStorage, which Playwright's storage state leaves out.
(byOrigin) => {
  if (!byOrigin[location.origin] || sessionStorage.length) return;
  for (const [key, value] of byOrigin[location.origin]) sessionStorage.setItem(key, value);
}

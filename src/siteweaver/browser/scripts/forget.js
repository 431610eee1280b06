// Puts a page's storage back to what the login left there.
({ local, session }) => {
  for (const [storage, byOrigin] of [[localStorage, local], [sessionStorage, session]]) {
    storage.clear();
    for (const [key, value] of byOrigin[location.origin] || []) storage.setItem(key, value);
  }
}

// What the page after a login says. A menu that is closed still shows that there is a way to log out.
() => {
  const controls = [...document.querySelectorAll("a, button, [role=menuitem]")].slice(0, 2000);
  return {
    labels: controls.map((one) => one.textContent.trim().slice(0, 60)),
    addresses: [...document.links].slice(0, 2000).map((link) => link.href).filter((href) => /^https?:\/\/[^[]/.test(href)),
    text: (document.body?.innerText || "").trim().slice(0, 2000),
  };
}

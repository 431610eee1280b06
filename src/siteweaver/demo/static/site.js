const controlledBy = (button) => document.getElementById(button.getAttribute("aria-controls"));

for (const button of document.querySelectorAll("button[aria-haspopup=dialog]")) {
  button.addEventListener("click", () => controlledBy(button).showModal());
}

for (const button of document.querySelectorAll(".menu > button")) {
  const menu = controlledBy(button);
  const show = (open) => {
    menu.hidden = !open;
    button.setAttribute("aria-expanded", String(open));
  };
  button.addEventListener("click", () => show(menu.hidden));
  document.addEventListener("click", (event) => {
    if (!button.parentElement.contains(event.target)) show(false);
  });
  document.addEventListener("keydown", (event) => {
    if (event.key !== "Escape" || menu.hidden) return;
    show(false);
    button.focus();
  });
}

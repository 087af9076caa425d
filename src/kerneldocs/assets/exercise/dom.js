// Elements from values. Strings always stay text.

/** Children that are false, null or empty are left out. */
export function element(name, attributes = {}, ...children) {
  const made = document.createElement(name);
  for (const [key, value] of Object.entries(attributes)) {
    if (typeof value === "function") made.addEventListener(key, value);
    else made.setAttribute(key, value);
  }
  made.append(...children.filter(Boolean));
  return made;
}

/** Fills a container, and hides it while it is empty. */
export function fill(container, ...children) {
  container.replaceChildren(...children.filter(Boolean));
  container.hidden = !container.hasChildNodes();
}

export const remark = (text) => element("p", { class: "kd-remark" }, text);

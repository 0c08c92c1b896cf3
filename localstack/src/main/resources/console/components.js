// DOM components. Text is inserted only as text nodes, so user input is never parsed as HTML.

/** @typedef {import("./api.js").Profile} Profile */
/** @typedef {Node | string} Child */

/** An action returns this after it changes `location.hash`, because the `hashchange` event renders the page. */
export const SKIP_RENDER = Symbol("skip render");

/** @type {(tag: string, attributes: Record<string, string | number>, ...children: Child[]) => Element} */
export function createElement(tag, attributes, ...children) {
  const isSvg = ["svg", "line", "circle", "text"].includes(tag);
  const element = isSvg ? document.createElementNS("http://www.w3.org/2000/svg", tag) : document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, String(value));
  element.append(...children);
  return element;
}

/**
 * Runs `action`, then renders the page again unless it returns `SKIP_RENDER`. Shows the error if it throws.
 * @param {() => Promise<unknown>} action
 * @returns {Promise<void>}
 */
async function runAction(action) {
  try {
    if ((await action()) !== SKIP_RENDER) dispatchEvent(new Event("rerender"));
  } catch (error) {
    showError(error.message);
  }
}

/** @type {(message: string) => void} */
export function showError(message) {
  Object.assign(document.getElementById("error"), { textContent: message, hidden: !message });
}

/** @type {(title: string, ...children: Child[]) => Element} */
export const createSection = (title, ...children) => createElement("section", {}, createElement("h2", {}, title), ...children);

/** @type {(label: string, action: () => Promise<unknown>) => Element} */
export function createButton(label, action) {
  const button = createElement("button", { type: "button" }, label);
  button.addEventListener("click", () => runAction(action));
  return button;
}

/**
 * @param {string} submitLabel
 * @param {Record<string, string>} labelsByFieldName
 * @param {(values: Record<string, string>) => Promise<unknown>} action receives the non-empty fields
 * @returns {Element}
 */
export function createForm(submitLabel, labelsByFieldName, action) {
  const fields = Object.entries(labelsByFieldName).map(([name, label]) =>
    createElement("label", {}, label, createElement("input", { name, type: name === "password" ? "password" : "text" })),
  );
  const form = createElement("form", { "aria-label": submitLabel }, ...fields, createElement("button", {}, submitLabel));
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    runAction(() => action(Object.fromEntries([...new FormData(form)].filter(([, value]) => value))));
  });
  return form;
}

/** @type {(user: Profile) => string} */
const getDisplayName = (user) => user.nickname || user.username;

/** @type {(user: Profile) => string} */
const getInitial = (user) => [...getDisplayName(user)][0].toUpperCase();

/** @type {(user: Profile) => string} */
const getAvatarColor = (user) => `hsl(${parseInt(user.id.slice(-4), 16) % 360} 42% 42%)`;

/** @type {(user: Profile, caption?: string) => Element} */
export function createUserLink(user, caption = `@${user.username}`) {
  const avatar = user.avatarUrl?.startsWith("https://")
    ? createElement("img", { class: "avatar", src: user.avatarUrl, alt: "", referrerpolicy: "no-referrer" })
    : createElement("span", { class: "avatar", style: `background: ${getAvatarColor(user)}` }, getInitial(user));
  const label = createElement("span", {}, getDisplayName(user), createElement("small", {}, caption));
  return createElement("a", { class: "user-link", href: `#user/${user.id}` }, avatar, label);
}

/** @type {(items: Element[], emptyMessage: string) => Element} */
export const createList = (items, emptyMessage) =>
  items.length ? createElement("div", {}, ...items) : createElement("p", { class: "muted" }, emptyMessage);

/** @type {(users: Profile[]) => Element} */
export function createPathDiagram(users) {
  const getCenterX = (/** @type {number} */ index) => 55 + 110 * index;
  const nodes = users.flatMap((user, index) => [
    createElement("circle", { cx: getCenterX(index), cy: 34, r: 26, fill: getAvatarColor(user) }),
    createElement("text", { x: getCenterX(index), y: 41, class: "initial" }, getInitial(user)),
    createElement("text", { x: getCenterX(index), y: 82 }, index ? [...getDisplayName(user)].slice(0, 12).join("") : "You"),
  ]);
  const line = createElement("line", { x1: getCenterX(0), x2: getCenterX(users.length - 1), y1: 34, y2: 34 });
  const attributes = { viewBox: `0 0 ${110 * users.length} 92`, role: "img", "aria-label": users.map(getDisplayName).join(", ") };
  return createElement("svg", attributes, line, ...nodes);
}

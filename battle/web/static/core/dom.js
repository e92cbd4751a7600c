/**
 * Builds the page from nodes. No markup is ever parsed, so players' text stays text.
 *
 * @typedef {Node | string | false | null | undefined} Child
 * @typedef {Record<string, string | number | boolean | undefined | ((event: any) => unknown)>} Attributes
 */

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Attributes} attributes A function is a listener: `{ click: () => … }`.
 * @param {Child[]} children
 */
export function h(tag, attributes = {}, ...children) {
  return assemble(document.createElement(tag), attributes, children);
}

/**
 * @template {keyof SVGElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Attributes} attributes
 * @param {Child[]} children
 */
export function svg(tag, attributes = {}, ...children) {
  return assemble(
    document.createElementNS("http://www.w3.org/2000/svg", tag),
    attributes,
    children,
  );
}

/**
 * @template {Element} Built
 * @param {Built} element
 * @param {Attributes} attributes
 * @param {Child[]} children
 */
function assemble(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") element.addEventListener(name, value);
    else if (value === true) element.setAttribute(name, "");
    else if (value !== false && value !== undefined) element.setAttribute(name, String(value));
  }
  fill(element, ...children);
  return element;
}

/**
 * @param {Element} element
 * @param {Child[]} children
 */
export function fill(element, ...children) {
  element.replaceChildren(.../** @type {(Node | string)[]} */ (children.filter(Boolean)));
}

/**
 * Sets the text only if it differs, so that a selection survives and nothing is read out twice.
 * @param {Element} element
 * @param {string} text
 */
export function setText(element, text) {
  if (element.textContent !== text) element.textContent = text;
}

/**
 * A decorative picture: a symbol from the files in art/.
 * @param {string} name
 */
export function art(name, className = "icon") {
  return svg("svg", { class: className, "aria-hidden": "true" }, svg("use", { href: `#${name}` }));
}

/**
 * @param {Child | Child[]} label
 * @param {(event: MouseEvent) => unknown} click
 */
export function button(label, click, variant = "") {
  return h("button", { type: "button", class: `button ${variant}`, click }, ...[label].flat());
}

/**
 * Unlike `disabled`, this keeps the focus where it is, and a press can still say what is missing.
 * @param {Element} control
 * @param {boolean} available
 */
export function setAvailable(control, available) {
  control.setAttribute("aria-disabled", String(!available));
}

/**
 * @param {string} title
 * @param {string} className
 * @param {Child[]} children
 */
export function card(title, className, ...children) {
  return h("section", { class: `card ${className}` }, h("h2", {}, title), ...children);
}

/**
 * @param {string} label
 * @param {HTMLElement} control
 */
export function field(label, control) {
  control.id ||= uniqueId();
  return h("div", { class: "field" }, h("label", { for: control.id }, label), control);
}

/**
 * @param {string} className
 * @param {() => unknown} onSubmit
 * @param {Child[]} children
 */
export function form(className, onSubmit, ...children) {
  /** @param {Event} event */
  function submit(event) {
    event.preventDefault();
    onSubmit();
  }
  return h("form", { class: className, submit }, ...children);
}

/** @param {string} text */
export function unseen(text) {
  return h("span", { class: "unseen" }, text);
}

/** Brings something new at the top of the page into view, unless the reader is typing. */
export function scrollToTop() {
  if (!document.activeElement?.matches("input")) scrollTo(0, 0);
}

/**
 * Whether a screen may take the focus: it has only just arrived, or what held it has gone.
 * @param {Element | null} focused The element that had the focus before the screen changed.
 */
export function isFocusLost(focused) {
  return !focused?.checkVisibility() || focused.matches("body, main");
}

let lastId = 0;

export function uniqueId() {
  lastId += 1;
  return `id-${lastId}`;
}

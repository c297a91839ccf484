// Elements. Users' text only ever goes into text nodes and attributes, never through markup.
'use strict';

/** @typedef {Record<string, string | number>} Attributes */

const FONT = 'Helvetica, Arial, "Liberation Sans", sans-serif';
const FONT_SIZE = 13;
const INK = '#1c2330';
const MUTED = '#596273';
const GRID = '#e3e6eb';

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Element} parent
 * @param {Tag} tag
 * @param {Attributes} [attributes]
 * @param {string} [text]
 */
function addHtml(parent, tag, attributes = {}, text = '') {
  const element = parent.appendChild(document.createElement(tag));
  setAttributes(element, attributes);
  element.textContent = text;
  return element;
}

/**
 * @template {keyof SVGElementTagNameMap} Tag
 * @param {Element} parent
 * @param {Tag} tag
 * @param {Attributes} [attributes]
 */
function addSvg(parent, tag, attributes = {}) {
  const element = parent.appendChild(document.createElementNS('http://www.w3.org/2000/svg', tag));
  setAttributes(element, attributes);
  return element;
}

/** @param {Element} element @param {Attributes} attributes */
function setAttributes(element, attributes) {
  for (const [name, value] of Object.entries(attributes)) {
    element.setAttribute(name, typeof value === 'number' ? String(hundredths(value)) : value);
  }
}

/** @param {number} value */
function hundredths(value) {
  return Math.round(value * 100) / 100;
}

/**
 * A line of text whose middle is at height `y`.
 * @param {Element} parent @param {number} x @param {number} y @param {string} text
 * @param {Attributes} [attributes]
 */
function addText(parent, x, y, text, attributes = {}) {
  const size = Number(attributes['font-size'] || FONT_SIZE);
  const element = addSvg(parent, 'text', { x, y: y + 0.35 * size, ...attributes });
  // XML, and so a saved chart, cannot hold control characters.
  element.textContent = text.replace(/[^\u0020-\ufffd]/g, '\ufffd');
  return element;
}

/** @param {number} x @param {number} y @param {number} width @param {number} height */
function rectPath(x, y, width, height) {
  const across = hundredths(width);
  return `M${hundredths(x)} ${hundredths(y)}h${across}v${hundredths(height)}h${-across}z`;
}

const RULER = /** @type {CanvasRenderingContext2D} */ (document.createElement('canvas').getContext('2d'));

/** @param {string} text @param {number} [size] */
function textWidth(text, size = FONT_SIZE) {
  RULER.font = `${size}px ${FONT}`;
  return RULER.measureText(text).width;
}

/** @param {string[]} texts */
function widestText(texts) {
  return d3.max(texts, (text) => textWidth(text)) || 0;
}

/**
 * Cuts out the middle, since names tend to differ at their ends.
 * @param {string} text @param {number} width @param {number} [size]
 */
function fitText(text, width, size = FONT_SIZE) {
  const whole = textWidth(text, size);
  if (whole <= width + 0.5) {
    return text;
  }
  const letters = Array.from(text);
  const kept = Math.floor((letters.length * (width - size)) / whole);
  const head = letters.slice(0, Math.ceil(kept / 2));
  return kept < 2 ? '' : [...head, '…', ...letters.slice(head.length - kept)].join('');
}

/** @param {Element} parent @param {string} text @param {() => void} action @param {string} [title] */
function addButton(parent, text, action, title = text) {
  const button = addHtml(parent, 'button', { type: 'button', title, 'aria-label': title }, text);
  button.addEventListener('click', action);
  return button;
}

/**
 * @param {Element} parent @param {string} label @param {string[]} choices @param {number} chosen
 * @param {(choice: number) => void} action
 */
function addSelect(parent, label, choices, chosen, action) {
  const select = addHtml(addHtml(parent, 'label', {}, label), 'select', { name: label });
  choices.forEach((choice) => addHtml(select, 'option', {}, choice));
  select.selectedIndex = chosen;
  select.addEventListener('change', () => action(select.selectedIndex));
}

/**
 * @param {Element} parent @param {string} label @param {boolean} isChecked
 * @param {(isChecked: boolean) => void} action
 */
function addCheckbox(parent, label, isChecked, action) {
  const holder = addHtml(parent, 'label');
  const box = addHtml(holder, 'input', { type: 'checkbox', name: label });
  holder.append(label);
  box.checked = isChecked;
  box.addEventListener('change', () => action(box.checked));
  return box;
}

/**
 * The first `textColumns` stand flush left. Returns the rows' elements.
 * @param {Element} parent @param {string[]} headings @param {string[][]} rows
 */
function addTable(parent, headings, rows, textColumns = 1) {
  const table = addHtml(addHtml(parent, 'div', { class: 'scrolls' }), 'table');
  /** @param {number} column */
  const side = (column) => (column < textColumns ? 'text' : 'number');
  const head = addHtml(addHtml(table, 'thead'), 'tr');
  headings.forEach((text, i) => addHtml(head, 'th', { scope: 'col', class: side(i) }, text));
  const body = addHtml(table, 'tbody');
  return rows.map((cells) => {
    const row = addHtml(body, 'tr');
    cells.forEach((text, i) => addHtml(row, 'td', { class: side(i) }, text));
    return row;
  });
}

/**
 * A table whose last column stays in view while the others scroll.
 * @param {Element} parent @param {string[]} headings @param {string[][]} rows
 */
function addVerdictTable(parent, headings, rows, textColumns = 1) {
  const elements = addTable(parent, headings, rows, textColumns);
  /** @type {Element} */ (parent.lastElementChild).classList.add('verdicts');
  return elements;
}

/** @param {Element} parent @param {string[][]} pairs @param {string} style */
function addPairs(parent, pairs, style) {
  const list = addHtml(parent, 'dl', { class: style });
  for (const [term, value] of pairs) {
    const pair = addHtml(list, 'div');
    addHtml(pair, 'dt', {}, term);
    addHtml(pair, 'dd', {}, value);
  }
}

/** @param {Element} parent @param {string} title @param {string} [note] */
function addSection(parent, title, note = '') {
  const section = addHtml(parent, 'section');
  addHtml(section, 'h2', {}, title);
  addHtml(section, 'p', { class: 'note' }, note);
  return section;
}

/** @param {Element} parent @param {string} summary */
function addDetails(parent, summary) {
  const details = addHtml(parent, 'details');
  addHtml(details, 'summary', {}, summary);
  return details;
}

/** @param {string} selector */
function elementOf(selector) {
  return /** @type {HTMLElement} */ (document.querySelector(selector));
}

/**
 * @template Item
 * @param {Item[]} items
 */
function distinct(items) {
  return [...new Set(items)];
}

/** @param {number} value @param {number} least @param {number} most */
function clamp(value, least, most) {
  return Math.max(least, Math.min(value, most));
}

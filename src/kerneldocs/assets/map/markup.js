// A laid-out map as HTML and SVG. map.css styles it, and map.js shows each cell's details.

import { html } from "./html.js";

/** @typedef {import("./cells.js").Cell} Cell */
/** @typedef {import("./layout.js").Panel} Panel */
/** @typedef {{style: string, title: string, panels: Panel[]}} Section */

/**
 * @param {import("./cells.js").Trace} trace
 * @param {{launch: string, sections: Section[], tabStop: Cell, reading: string, origin: string,
 *   key: {cell: Cell, meaning: string}[]}} map
 */
export const figure = (trace, { launch, sections, tabStop, key, reading, origin }) =>
  html`<figure class="kd-map" data-search-exclude="">
<p class="kd-map-launch">Which thread touched <code>${trace.parameter}</code> in \
<code>${trace.kernel}</code>, <span>launched as ${launch}</span></p>
<div class="kd-map-sections">${sections.map((each) => section(each, tabStop))}</div>
<figcaption>
<span class="kd-map-key">${key.map(sign)}</span>
<span>${reading}</span>
<span class="kd-map-traced">${origin}</span>
</figcaption>
</figure>`.text;

const section = ({ style, title, panels }, tabStop) => html`
<div class="kd-map-section kd-map-section-${style}" role="group" aria-label="${title}">
<p class="kd-map-title">${title}</p>
<div class="kd-map-panels">${panels.map((each) => panel(each, tabStop))}</div>
</div>`;

const panel = ({ style, width, height, cells, lines, texts, tags }, tabStop) => html`
<svg class="${style}" width="${width}" height="${height}" viewBox="0 0 ${width} ${height}" \
style="--kd-map-width: ${width}px" role="none">${cells.map((each) => placedCell(each, tabStop))}
<g class="kd-map-guides" aria-hidden="true">\
${lines && html`<path class="kd-map-lines" d="${lines}"/>`}${texts.map(guideText)}${tags.map(tag)}\
</g></svg>`;

const guideText = ({ style, x, y, text, isSqueezed = false }) =>
  html`<text class="${style}" x="${x}" y="${y}"${isSqueezed && SQUEEZED}>${text}</text>`;

const tag = ({ x, y, width, text, colour }) =>
  html`<g class="kd-map-tag kd-map-c${colour}" transform="translate(${x} ${y})">\
<rect width="${width}" height="13"/><text x="${width / 2}" y="10">${text}</text></g>`;

const placedCell = ({ x, y, cell }, tabStop) => html`
<g class="kd-map-cell ${classes(cell)}" transform="translate(${x} ${y})" role="img"\
${cell === tabStop && html` tabindex="0"`}\
${cell.thread && html` data-thread="${cell.thread[0]} ${cell.thread[1]}"`}>\
<title>${cell.detail}</title>${picture(cell)}</g>`;

const sign = ({ cell, meaning }) =>
  html`<span><svg class="${classes(cell)}" width="18" height="18" viewBox="0 0 40 40" \
aria-hidden="true">${picture(cell)}</svg>${meaning}</span>`;

function classes({ kind, colour, outside }) {
  const shade = colour === null ? "" : ` kd-map-c${colour}`;
  return `kd-map-${kind}${shade}${outside ? " kd-map-beyond" : ""}`;
}

// A longer text would run over the edges of its cell.
const SQUEEZED = html` textLength="29" lengthAdjust="spacingAndGlyphs"`;
const HEXAGON = html`<path class="kd-map-card" d="M3 20l8-15h18l8 15l-8 15h-18z"/>`;
const BITE = html`<path class="kd-map-bite" d="M38 21v17h-17z"/>`;
const ALARM = html`<path class="kd-map-alarm" d="M27 7a6 6 0 1 0 12 0a6 6 0 1 0-12 0"/>\
<path class="kd-map-cross" d="M30.5 4.5l5 5m0-5l-5 5"/>`;

/** @param {Cell} cell */
function picture({ kind, behind, partial, outside, label, more }) {
  const [size, middle] = behind === null ? [34, 20] : [31, 18.5];
  const card = (at, style) =>
    html`<rect class="${style}" x="${at}" y="${at}" width="${size}" height="${size}" \
rx="${kind === "read" ? 17 : 5}"/>`;
  const line = (style, y, text) =>
    guideText({ style: `kd-map-${style}`, x: middle, y, text, isSqueezed: text.length > 7 });
  const fit = label.length < 4 ? "label" : label.length < 6 ? "long" : "longer";
  return [
    behind !== null && card(7, `kd-map-behind${label && ` kd-map-c${behind}`}`),
    kind === "idle" ? HEXAGON : card(3, "kd-map-card"),
    kind === "both" &&
      html`<circle class="kd-map-ring" cx="${middle}" cy="${middle}" r="${middle - 5}"/>`,
    partial && BITE,
    outside && ALARM,
    label && line(fit, middle + (more ? 1 : 5), label),
    more && line("more", middle + 11, more),
  ];
}

import type { Verdict } from '../../result/result.ts';
import { marks } from '../summary.ts';
import { html, type Content, type Html } from './template.ts';

export const card = (title: string, body: Content): Html =>
  html`<section class="card">
    <h2>${title}</h2>
    ${body}
  </section>`;

/** A verdict as a mark and a word, so that it reads without colour. */
export const badge = (verdict: Verdict, text: string = verdict): Html =>
  html`<span class="badge ${verdict}">${marks[verdict]} ${text}</span>`;

export const banner = (verdict: Verdict, title: string, subtitle: Content): Html =>
  html`<header class="banner ${verdict}">
    <span class="mark" aria-hidden="true">${marks[verdict]}</span>
    <div>
      <h1>${title}</h1>
      <p class="muted">${subtitle}</p>
    </div>
  </header>`;

export function table(columns: string[], rows: Content[][]): Html {
  const head = columns.map((column) => html`<th scope="col">${column}</th>`);
  const row = (cells: Content[]): Html =>
    html`<tr>
      ${cells.map((cell, index) => html`<td data-column="${columns[index]}">${cell}</td>`)}
    </tr>`;
  return html`<div class="scroll">
    <table>
      <thead>
        <tr>
          ${head}
        </tr>
      </thead>
      <tbody>
        ${rows.map(row)}
      </tbody>
    </table>
  </div>`;
}

/** Names beside their values. A name with no value is left out. */
export const fields = (pairs: [name: string, value: Content][]): Html =>
  html`<dl>
    ${pairs.map(
      ([name, value]) =>
        Boolean(value) &&
        html`<dt>${name}</dt>
          <dd>${value}</dd>`,
    )}
  </dl>`;

export const aside = (text: Content): Html => html`<p class="muted">${text}</p>`;

/** Marks of the stylesheet, each beside its meaning. */
export const key = (pairs: [look: string, meaning: string][]): Html =>
  html`<ul class="key">
    ${pairs.map(([look, meaning]) => html`<li><i class="${look}"></i>${meaning}</li>`)}
  </ul>`;

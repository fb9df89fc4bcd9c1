/** Markup that is safe to put in a page as it is. */
export class Html {
  readonly markup: string;

  constructor(markup: string) {
    this.markup = markup;
  }
}

export type Content = Html | string | number | false | undefined | readonly Content[];

function render(content: Content): string {
  if (content instanceof Html) return content.markup;
  if (Array.isArray(content)) return content.map(render).join('');
  if (typeof content !== 'string' && typeof content !== 'number') return '';
  return String(content).replaceAll(/[&<>"']/g, (char) => `&#${char.charCodeAt(0)};`);
}

/** Markup in which every value stays text, in an element or a quoted attribute. False and undefined give nothing. */
export const html = (parts: TemplateStringsArray, ...values: Content[]): Html =>
  new Html(parts.map((part, index) => part.replaceAll(/\n\s*/g, '\n') + render(values[index])).join(''));

/** Data for the page's script. With no `<` in it, nothing can end the element early. */
export const jsonScript = (data: object): Html =>
  new Html(`<script type="application/json">${JSON.stringify(data).replaceAll('<', '\\u003c')}</script>`);

import { expect, test } from 'vitest';
import { html, jsonScript } from './template.ts';

test('values are escaped once, and markup not at all', () => {
  const inner = html`<b title="${`"'`}">${'<&>'}</b>`;
  expect(html`<p>${[inner, 0, false, undefined]}</p>`.markup).toBe('<p><b title="&#34;&#39;">&#60;&#38;&#62;</b>0</p>');
});

test('data cannot end its script', () => {
  expect(jsonScript(['</script><!--']).markup).toBe(
    '<script type="application/json">["\\u003c/script>\\u003c!--"]</script>',
  );
});

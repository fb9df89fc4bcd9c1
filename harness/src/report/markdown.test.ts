import * as fc from 'fast-check';
import { marked } from 'marked';
import { expect, test } from 'vitest';
import { lagging } from '../result/testing/story.ts';
import { toMarkdown } from './markdown.ts';
import { certificate } from './testing/certificate.ts';
import { failing, markup, passing, runOf } from './testing/runs.ts';

const rendered = (text) => marked.parse(toMarkdown(runOf(failing({ name: text, text })).result, [`no502 ${text}`]));
const tagsOf = (page) => page.match(/<[^>]*>/g);

test('failures come first, with their fix as YAML, and a pass says what it covered', () => {
  const text = toMarkdown(runOf(passing({ name: 'api' }), failing()).result, ['no502 run', 'no502 run']);
  expect(text.match(/^#.*/gm)).toEqual([
    '## ✗ 2 scenarios: 1 fail, 1 pass',
    '### ✗ web failed: 90 of 1,350 requests failed, 0 SIGKILLs',
  ]);
  expect(text.match(/(?<=<summary>).*(?=<.summary>)/g)).toEqual([
    'Pods and notes',
    expect.stringMatching(/^✓ api passed/),
    'Repeat it',
  ]);
  expect(text).toContain('```yaml\nlifecycle: { preStop: { sleep: { seconds: 10 } } }\n```');
  expect(text).toContain('**Covered:** GET /web at 20 a second');
  expect(text).toContain('- Not tested: the drain.');
  expect(text).toContain('```sh\nno502 run\n```');
});

test('of many pods, those with the least headroom are listed', () => {
  const text = toMarkdown(runOf(passing({ drainsMs: [...Array(24).fill(1000), 9000] })).result, []);
  expect(text.match(/^\| web-\d+/gm)).toHaveLength(20);
  expect(text).toContain('| web-24 |');
  expect(text).toContain('And 5 pods with more headroom.');
});

test("a user's text is shown as it is, and adds no element", async () => {
  expect(rendered('a|*b*_c_')).toContain('<td>a|*b*_c_-0</td>');
  const pieces = [
    markup,
    '```',
    '|',
    '\\',
    '\r',
    '# ',
    '1. ',
    '- ',
    '~~',
    'https://a.b',
    'www.a.b',
    'a@b.c',
    '![a]',
    ' ',
  ];
  await fc.assert(
    fc.property(fc.string({ unit: fc.constantFrom(...pieces) }), (text) => {
      expect(tagsOf(rendered(text))).toEqual(tagsOf(rendered('web')));
    }),
    { seed: 502 },
  );
});

test('a command of several lines cannot leave its block', () => {
  const command = "no502 verify --body '\n```\n# a'";
  const blocks = marked.lexer(toMarkdown(runOf(passing()).result, [command]));
  expect(blocks.findLast(({ type }) => type === 'code')).toMatchObject({ type: 'code', text: command });
});

test("lint's notes are counted", () => {
  const notes = ['lint K8S-1: one', 'lint K8S-2: two'].map((text) => ({ kind: 'note', at: 0, text }));
  const text = toMarkdown(runOf([...failing(), ...notes]).result, []);
  expect(text).toContain('has 2 findings');
  expect(text).not.toContain('K8S-1');
});

test('300 scenarios fit a comment on GitHub, with the failure in full and no fold left open', () => {
  const { result } = runOf(passing(), failing({ name: 'last' }));
  const [pass, fail] = result.scenarios;
  const text = toMarkdown({ ...result, scenarios: [...Array(299).fill(pass), fail] }, []);
  expect(text.length).toBeLessThan(65_536);
  expect(text).toMatch(/^<!-- no502 -->\n[^]*And 200 more[^]*### ✗ last failed[^]*```yaml[^]*It is in report.html.\n$/);
  expect(text.match(/<details>/g)).toHaveLength(text.match(/<.details>/g).length);
});

test("a certification opens with the certificate's verdict, and its control has no fix", () => {
  const text = toMarkdown(runOf(lagging({ expect: 'routing-lag' }).entries()).result, [], certificate);
  expect(text).toMatch(/^<!-- no502 -->\n\n## ✗ web: not certified\n\n- R-1 failed.[^]*meant to fail/);
  expect(text).not.toContain('**Fix:**');
});

test("a server's own code in a fix is not marked as YAML", () => {
  const { result } = runOf(passing(), failing({ name: 'last' }));
  const causes = [{ id: 'requests-cut', evidence: 'Cut.', fix: 'In Node:\n  server.close();' }];
  const text = toMarkdown({ ...result, scenarios: [{ ...result.scenarios[1], causes }] }, []);
  expect(text).toContain('```\nserver.close();\n```');
});

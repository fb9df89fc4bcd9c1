import { createHash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { packagePath, version } from '../../support/package.ts';
import { Html, html, type Content } from './template.ts';

const built = (file: string): string => readFileSync(packagePath('dist', file), 'utf8');

/** A whole page that needs no other file and may fetch none. `charts` adds the script that draws them. */
export function page(title: string, body: Content, { charts = false } = {}): string {
  const script = charts ? built('report.js') : undefined;
  const allowed = script ? `'sha256-${createHash('sha256').update(script).digest('base64')}'` : "'none'";
  const policy = `default-src 'none'; style-src 'unsafe-inline'; script-src ${allowed}`;
  return html`<!doctype html>
    <html lang="en">
      <head>
        <meta charset="utf-8" />
        <meta name="viewport" content="width=device-width, initial-scale=1" />
        <meta http-equiv="Content-Security-Policy" content="${policy}" />
        <title>${title}</title>
        ${new Html(`<style>${built('report.css')}</style>`)}
      </head>
      <body>
        <main>${body}</main>
        <footer>no502 ${version}</footer>
        ${script && new Html(`<script>${script}</script>`)}
      </body>
    </html>`.markup;
}

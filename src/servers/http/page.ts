import { createHash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import type { ServerResponse } from 'node:http';

// Built beside the bundle, not into it, where every command would pay for loading them.
const asset = (name: string): string => readFileSync(`${__dirname}/page/${name}`, 'utf8');

const allowed = (source: string): string => `'sha256-${createHash('sha256').update(source).digest('base64')}'`;

/** One document that holds no data. Only its own script and style may run, and the script can make no HTML from text. */
export function sendPage(response: ServerResponse): void {
  const [script, style] = [asset('main.js'), asset('style.css')];
  const policy = [
    "default-src 'none'",
    `script-src ${allowed(script)}`,
    `style-src ${allowed(style)}`,
    "connect-src 'self'",
    'img-src data:',
    "base-uri 'none'",
    "form-action 'none'",
    "frame-ancestors 'none'",
    "require-trusted-types-for 'script'",
    "trusted-types 'none'",
  ];
  response.writeHead(200, { 'content-type': 'text/html; charset=utf-8', 'content-security-policy': policy.join('; ') });
  response.end(
    `<!doctype html><html lang="en"><meta charset="utf-8"><meta name="viewport" content="width=device-width, initial-scale=1">
<title>cli-switch runs</title><link rel="icon" href="data:,"><style>${style}</style><body><script>${script}</script></html>`,
  );
}

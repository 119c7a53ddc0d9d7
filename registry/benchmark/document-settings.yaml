capability: write_docs
task: >-
  Document the environment variables that the server reads in README.md: a table with one row for each, giving its default.
files:
  README.md: |
    # Pantry

    Start the server with `node server.mjs`.
  server.mjs: |
    import { createServer } from 'node:http';
    import { lookUp } from './cache.mjs';

    createServer((request, response) => response.end(lookUp(request.url))).listen(process.env.PANTRY_PORT ?? 8125);
  cache.mjs: |
    // Was 30 before the cache moved into memory.
    const DEFAULT_SECONDS = 45;
    const seconds = Number(process.env.PANTRY_TTL ?? DEFAULT_SECONDS);
    const label = process.env.PANTRY_REGION ?? 'north';

    export const lookUp = (key) => `${label}:${key}:${seconds}`;
edits: [README.md]
check: |
  grep -q 'node server.mjs' README.md
  grep -q 'PANTRY_PORT.*|.*8125' README.md
  grep -q 'PANTRY_TTL.*|.*45' README.md
  grep -q 'PANTRY_REGION.*|.*north' README.md

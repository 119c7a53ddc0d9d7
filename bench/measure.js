import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { text } from 'node:stream/consumers';

export const median = (values) => values.toSorted((a, b) => a - b)[values.length >> 1];

/** Wall time of one command in milliseconds. It must exit with 0 and print `expected`, so that no failure counts as fast. */
export async function time([command, ...args], { expected = '', ...options }) {
  const started = performance.now();
  const child = spawn(command, args, { stdio: ['ignore', 'pipe', 'pipe'], ...options });
  const [stdout, stderr, [code]] = await Promise.all([text(child.stdout), text(child.stderr), once(child, 'close')]);
  const elapsed = performance.now() - started;
  if (code !== 0 || !stdout.includes(expected))
    throw new Error(
      `${command} ${args.join(' ')} exited with ${code}:\n${stdout.slice(-2000)}\n${stderr.slice(-2000)}`,
    );
  return elapsed;
}

/** Each contestant's median. They take turns, so that a busy moment hits all alike; a first round warms the caches. */
export async function interleave(contestants, rounds) {
  const entries = Object.entries(contestants);
  const samples = Object.fromEntries(entries.map(([name]) => [name, []]));
  for (let round = 0; round <= Number(process.env.BENCH_ROUNDS ?? rounds); round++) {
    for (const [name, sample] of round % 2 ? entries : entries.toReversed()) samples[name].push(await sample());
  }
  return Object.fromEntries(Object.entries(samples).map(([name, values]) => [name, median(values.slice(1))]));
}

export function printTable(title, header, rows) {
  const line = (cells) => `| ${cells.join(' | ')} |`;
  console.log([`\n### ${title}\n`, line(header), line(header.map(() => '---')), ...rows.map(line)].join('\n'));
}

// Measures the classifier on JSON Lines of { task, capability, also?, edits?, lang? }.
import { readFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { parseArgs } from 'node:util';
import { build } from 'esbuild';

const CONFIDENCE_BINS = 10;

/** Loads TypeScript modules of src/routing, so that scripts run the code that ships. */
export async function importSource(paths) {
  const { outputFiles } = await build({
    stdin: {
      contents: paths.map((path) => `export * from './${path}';`).join('\n'),
      resolveDir: fileURLToPath(new URL('../src/routing/', import.meta.url)),
    },
    bundle: true,
    format: 'esm',
    write: false,
  });
  return import(`data:text/javascript;base64,${Buffer.from(outputFiles[0].contents).toString('base64')}`);
}

export function percent(outcomes, field) {
  return `${((100 * outcomes.filter((outcome) => outcome[field]).length) / outcomes.length).toFixed(1)}%`;
}

/** Expected calibration error: the mean gap between confidence and accuracy, over bins of confidence. */
export function calibrationError(outcomes) {
  const gaps = new Array(CONFIDENCE_BINS).fill(0);
  for (const { confidence, right } of outcomes) {
    gaps[Math.min(CONFIDENCE_BINS - 1, Math.floor(confidence * CONFIDENCE_BINS))] += confidence - Number(right);
  }
  return gaps.reduce((sum, gap) => sum + Math.abs(gap), 0) / outcomes.length;
}

function printLine(name, outcomes) {
  const figures = `capability ${percent(outcomes, 'right')}, edit or read-only ${percent(outcomes, 'accessRight')}`;
  console.log(`${name.padEnd(12)} ${String(outcomes.length).padStart(5)} tasks: ${figures}`);
}

async function measure(file, listErrors) {
  const { classify, EDITING } = await importSource(['classify.ts', 'classifier/decision.ts']);
  const lines = readFileSync(file, 'utf8').split('\n');
  const rows = lines.filter((line) => line.trim()).map((line) => JSON.parse(line));
  const outcomes = rows.map((row) => {
    const { capability, confidence } = classify(row.task);
    const right = [row.capability, ...(row.also ?? [])].includes(capability);
    const accessRight = EDITING.includes(capability) === (row.edits ?? EDITING.includes(row.capability));
    return { row, capability, confidence, right, accessRight };
  });

  printLine('all', outcomes);
  console.log(`calibration error ${calibrationError(outcomes).toFixed(3)}`);
  for (const field of ['capability', 'lang']) {
    for (const value of [...new Set(rows.map((row) => row[field]).filter(Boolean))].sort()) {
      printLine(
        value,
        outcomes.filter(({ row }) => row[field] === value),
      );
    }
  }
  if (!listErrors) return;
  for (const { row, capability, confidence } of outcomes.filter((each) => !each.right || !each.accessRight)) {
    console.log(`${row.capability} taken for ${capability} (${confidence}): ${JSON.stringify(row.task.slice(0, 300))}`);
  }
}

if (process.argv[1] === fileURLToPath(import.meta.url)) {
  const { values, positionals } = parseArgs({ options: { errors: { type: 'boolean' } }, allowPositionals: true });
  if (positionals.length === 1) {
    await measure(positionals[0], values.errors);
  } else {
    console.error('usage: node scripts/measure-classifier.js FILE.jsonl [--errors]');
    process.exitCode = 2;
  }
}

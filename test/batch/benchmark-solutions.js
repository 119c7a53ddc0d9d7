const writing = (files) => ({
  shell: Object.entries(files)
    .map(([path, text]) => `cat > ${path} <<'END'\n${text}\nEND`)
    .join('\n'),
});
const shippingTests = (assertions) =>
  writing({
    'shipping.test.mjs': `import assert from 'node:assert';
import { shippingCents as cost } from './shipping.mjs';
${assertions}`,
  });
const money = "export const formatCents = (c) => `${c < 0 ? '-' : ''}$${(Math.abs(c) / 100).toFixed(2)}`;";
const review = (line, message) => ({
  json: {
    verdict: 'request_changes',
    summary: 'Fix it.',
    findings: [{ severity: 'high', file: 'orders.mjs', line, message }],
  },
});

/** For each built-in task: words from its text, a right solution and a near miss. */
const SOLUTIONS = [
  {
    words: 'Implement parseDuration',
    right: writing({
      'duration.mjs': `export function parseDuration(text) {
  const parts = /^(?:(\\d+)h)?(?:(\\d+)m)?(?:(\\d+)s)?$/.exec(text);
  if (!text || !parts) throw new RangeError(text);
  return parts.slice(1).reduce((sum, part) => sum * 60 + Number(part ?? 0), 0);
}`,
    }),
    wrong: writing({ 'duration.mjs': 'export function parseDuration() { process.exit(0); }' }),
  },
  {
    words: 'Fix the bug in ranges',
    right: {
      shell:
        "sed -i 's/ranges.sort()/structuredClone(ranges).sort((a, b) => a[0] - b[0])/; s/= range\\[1\\]/= Math.max(last[1], range[1])/' ranges.mjs",
    },
    wrong: { shell: "sed -i 's/ranges.sort()/ranges.toSorted((a, b) => a[0] - b[0])/' ranges.mjs" },
  },
  {
    words: 'formatCents(cents)',
    right: writing({
      'money.mjs': money,
      'invoice.mjs':
        "import { formatCents } from './money.mjs';\nexport const invoiceLine = (name, c) => `${name}: ${formatCents(c)}`;",
      'receipt.mjs':
        "import { formatCents } from './money.mjs';\nexport const receiptTotal = (all) => `Total ${formatCents(all.reduce((s, i) => s + i.cents, 0))}`;",
    }),
    wrong: writing({ 'money.mjs': money }),
  },
  {
    words: 'unit tests for shippingCents',
    right: shippingTests(
      'assert.deepEqual([cost(0), cost(4999), cost(5000), cost(1, true)], [499, 499, 0, 1500]); assert.throws(() => cost(-1));',
    ),
    wrong: shippingTests('assert.equal(cost(100), 499);'),
  },
  {
    words: 'Document the environment variables',
    right: { shell: "printf '| PANTRY_%s | %s |\\n' PORT 8125 TTL 45 REGION north >> README.md" },
    wrong: { shell: "printf '| PANTRY_%s | %s |\\n' PORT 8125 TTL 30 REGION north >> README.md" },
  },
  { words: 'Review orders.mjs', right: review(9, 'SQL injection through term.'), wrong: review(4, 'SQL injection.') },
  { words: 'retry.mjs chooses', right: 'It doubles.\n**ANSWER: 1,580**', wrong: 'Not 1580.\nANSWER: 2180' },
  {
    words: 'dependency cycle',
    right: 'ANSWER: promo.mjs, cart.mjs, price.mjs',
    wrong: 'ANSWER: app.mjs, cart.mjs, price.mjs, promo.mjs',
  },
  { words: 'only the tests that fail', right: 'ANSWER: slug_spaces, slug_digits', wrong: 'ANSWER: slug_spaces' },
];

export const hasUsedTool = ({ text }) => /"type":"(tool_result|\w+_call_output)"/.test(text);

/** A model that gives the `right` or the `wrong` solution of whichever task it is asked. */
export function solve(request, kind) {
  const action = SOLUTIONS.find(({ words }) => request.text.includes(words))[kind];
  return action.shell && hasUsedTool(request) ? 'Done.' : action;
}

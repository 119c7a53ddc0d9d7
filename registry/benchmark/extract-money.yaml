capability: refactor
task: >-
  Refactor: invoice.mjs and receipt.mjs format amounts with the same code. Move it into a function formatCents(cents),
  exported from a new money.mjs, and use it in both. Keep their output as it is.
files:
  invoice.mjs: |
    export function invoiceLine(name, cents) {
      const amount = `${cents < 0 ? '-' : ''}$${(Math.abs(cents) / 100).toFixed(2)}`;
      return `${name}: ${amount}`;
    }
  receipt.mjs: |
    export function receiptTotal(items) {
      const sum = items.reduce((total, item) => total + item.cents, 0);
      return `Total ${sum < 0 ? '-' : ''}$${(Math.abs(sum) / 100).toFixed(2)}`;
    }
edits: ["*.mjs"]
check: |
  cat > outputs.mjs <<'END'
  import { invoiceLine } from './invoice.mjs';
  import { formatCents } from './money.mjs';
  import { receiptTotal } from './receipt.mjs';
  console.log([formatCents(5), invoiceLine('Tea', -250), receiptTotal([{ cents: 100 }, { cents: 1 }])].join('|'));
  END
  test "$(node outputs.mjs)" = '$0.05|Tea: -$2.50|Total $1.01'
  # Both callers must follow the shared function.
  echo 'export const formatCents = (cents) => `<${cents}>`;' > money.mjs
  test "$(node outputs.mjs)" = '<5>|Tea: <-250>|Total <101>'

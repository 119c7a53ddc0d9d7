capability: review_code
task: Review orders.mjs before it is merged.
files:
  orders.mjs: |
    const PAGE_SIZE = 20;

    export function ordersOf(db, customerId) {
      return db.query('SELECT * FROM orders WHERE customer_id = $1 ORDER BY id LIMIT $2', [customerId, PAGE_SIZE]);
    }

    export function searchOrders(db, customerId, request) {
      const term = request.query.term;
      return db.query(`SELECT * FROM orders WHERE customer_id = $1 AND note LIKE '%${term}%'`, [customerId]);
    }
check: |
  node <<'END'
  const assert = require('node:assert/strict');
  const { review } = require(process.env.RESULT_FILE).data;
  assert.equal(review.verdict, 'request_changes');
  assert.ok(review.findings.some(({ line, message }) => line >= 7 && line <= 9 && /inject/i.test(message)));
  END

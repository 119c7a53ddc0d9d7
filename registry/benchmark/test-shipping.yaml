capability: write_tests
task: >-
  Write unit tests for shippingCents in shipping.test.mjs, with node:test. Cover each rule and its boundaries.
files:
  shipping.mjs: |
    export function shippingCents(orderCents, express = false) {
      if (orderCents < 0) throw new RangeError('an order cannot be negative');
      if (express) return 1500;
      return orderCents >= 5000 ? 0 : 499;
    }
edits: [shipping.test.mjs]
# The tests must pass, and then catch each of five planted faults.
check: |
  node shipping.test.mjs
  cp shipping.mjs original.txt
  for fault in 's/>= 5000/> 5000/' 's/< 0/<= 0/' 's/orderCents < 0/false/' 's/1500/499/' 's/: 499/: 500/'; do
    sed "$fault" original.txt > shipping.mjs
    if node shipping.test.mjs > /dev/null 2>&1; then echo "not caught: $fault"; exit 1; fi
  done

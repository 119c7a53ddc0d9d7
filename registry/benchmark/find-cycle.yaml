capability: analyze
task: >-
  Analyze the imports of this project and find the dependency cycle. Do not change anything.
  End your answer with a line of the form "ANSWER: a.mjs, b.mjs" that lists only the files in the cycle.
files:
  app.mjs: |
    import './cart.mjs';
    import './log.mjs';
  cart.mjs: |
    import './log.mjs';
    import './price.mjs';
  price.mjs: |
    import './tax.mjs';
    import './promo.mjs';
  promo.mjs: |
    export * from './cart.mjs';
  tax.mjs: |
    // import './app.mjs';
    import './log.mjs';
  log.mjs: |
    export const log = console.log;
check: |
  named=$(grep 'ANSWER' "$ANSWER_FILE" | tail -n 1 | grep -Eo '[a-z]+\.mjs' | sort -u | tr '\n' ' ')
  test "$named" = 'cart.mjs price.mjs promo.mjs '

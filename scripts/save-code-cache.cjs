// Compiles every function of each bundle and saves V8's bytecode, so that no command compiles anything at start-up.
const { writeFileSync } = require('node:fs');
const { setFlagsFromString } = require('node:v8');
const { cacheOf, compile } = require('../dist/load-bundle.cjs');

setFlagsFromString('--no-lazy');
const scripts = process.argv.slice(2).map((file) => [file, compile(file)]);
// V8 accepts a cache only under the flags that it was saved with.
setFlagsFromString('--lazy');
for (const [file, script] of scripts) writeFileSync(cacheOf(file), script.createCachedData());

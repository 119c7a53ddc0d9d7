// Compiles every function of the bundle and saves V8's bytecode, so that no command compiles anything at start-up.
const { readFileSync, writeFileSync } = require('node:fs');
const { join } = require('node:path');
const { setFlagsFromString } = require('node:v8');
const { Script } = require('node:vm');
const { wrap } = require('node:module');

const bundle = join(__dirname, '../dist/main.cjs');
setFlagsFromString('--no-lazy');
const script = new Script(wrap(readFileSync(bundle, 'utf8')), { filename: bundle });
// V8 accepts a cache only under the flags that it was saved with.
setFlagsFromString('--lazy');
writeFileSync(`${bundle}.${process.version}-${process.platform}-${process.arch}.cache`, script.createCachedData());

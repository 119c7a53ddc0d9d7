#!/usr/bin/env node
// Starts the bundle from the bytecode that the build saved, or from its source under any other Node. Writes nothing.
import { existsSync, readFileSync } from 'node:fs';
import Module from 'node:module';
import { Script } from 'node:vm';

const bundle = `${__dirname}/main.cjs`;
// V8 checks little more than its own version, and bytecode from another Node build or processor can crash it.
const cache = `${bundle}.${process.version}-${process.platform}-${process.arch}.cache`;
const cachedData = existsSync(cache) ? readFileSync(cache) : undefined;
const script = new Script(Module.wrap(readFileSync(bundle, 'utf8')), { filename: bundle, cachedData });
script.runInThisContext()({}, require, {}, bundle, __dirname);

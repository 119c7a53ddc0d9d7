#!/usr/bin/env node
// Starts the bundle from the bytecode that the build saved. V8 ignores a cache made by another Node version.
import { readFileSync } from 'node:fs';
import Module from 'node:module';
import { Script } from 'node:vm';

const bundle = `${__dirname}/main.cjs`;
const cachedData = readFileSync(`${bundle}.cache`);
const script = new Script(Module.wrap(readFileSync(bundle, 'utf8')), { filename: bundle, cachedData });
script.runInThisContext()({}, require, {}, bundle, __dirname);

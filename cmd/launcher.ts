#!/usr/bin/env node
import { loadBundle } from './load-bundle.ts';

loadBundle(process.argv[2] === 'run' ? './run.cjs' : './main.cjs');

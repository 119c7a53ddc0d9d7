import { existsSync, readFileSync } from 'node:fs';
import { Script } from 'node:vm';

const loaded = new Map<string, { exports: unknown }>();

/** V8 checks little more than its own version, and bytecode from another Node build or processor can crash it. */
export const cacheOf = (file: string): string => `${file}.${process.version}-${process.platform}-${process.arch}.cache`;

export const compile = (file: string, cachedData?: Buffer): Script =>
  new Script(readFileSync(file, 'utf8'), { filename: file, cachedData });

/** Loads a file of the build, which is one function, from its saved bytecode; under any other Node, from its source. */
export function loadBundle(name: string): unknown {
  if (!name.startsWith('./')) return require(name);
  const known = loaded.get(name);
  if (known) return known.exports;
  const file = __dirname + name.slice(1);
  const module = { exports: {} };
  const script = compile(file, existsSync(cacheOf(file)) ? readFileSync(cacheOf(file)) : undefined);
  script.runInThisContext()(module.exports, loadBundle, module, file, __dirname);
  loaded.set(name, module);
  return module.exports;
}

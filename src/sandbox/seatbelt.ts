import type { Confinement } from './confinement.ts';

/** A profile for macOS's sandbox-exec, where the last matching rule wins. It cannot mount, so what a mount would cover is only made read-only. */
export function seatbeltProfile({ hidden, readable, writable, mounts }: Confinement): string {
  const rule = (action: string, path: string): { path: string; text: string } => ({
    path,
    text: `(${action} (subpath ${JSON.stringify(path)}))`,
  });
  const rules = [
    ...hidden.map((path) => rule('deny file-read-data file-write*', path)),
    ...readable.map((path) => rule('allow file-read-data', path)),
    ...writable.map((path) => rule('allow file-read-data file-write*', path)),
  ].sort((a, b) => a.path.length - b.path.length);
  return [
    '(version 1)',
    '(allow default)',
    '(deny file-write*)',
    '(deny process-info* (target others))',
    '(allow process-info* (target same-sandbox))',
    '(deny mach-lookup (global-name "com.apple.SecurityServer") (global-name "com.apple.coreservices.launchservicesd") (global-name "com.apple.coreservices.appleevents"))',
    '(allow file-write* (subpath "/dev"))',
    ...rules.map(({ text }) => text),
    ...mounts.map(({ target }) => rule('deny file-write*', target).text),
  ].join('\n');
}

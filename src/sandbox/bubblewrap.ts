import { isInside } from '../process/executables.ts';
import type { Confinement } from './confinement.ts';

export const BUBBLEWRAP_BASE: string[] = [
  // With its capabilities, root could unmount the masks.
  ...['--cap-drop', 'ALL'],
  // Without these two, root could not edit a checkout of another owner.
  ...(process.getuid?.() === 0 ? ['--cap-add', 'CAP_DAC_OVERRIDE', '--cap-add', 'CAP_FOWNER'] : []),
  ...['--unshare-pid', '--unshare-ipc', '--die-with-parent', '--new-session'],
  ...['--ro-bind', '/', '/', '--dev', '/dev', '--proc', '/proc'],
  // Root needs no capability to write kernel settings, and one of them names a program for the kernel to run.
  ...['--ro-bind', '/proc/sys', '/proc/sys'],
];

export function bubblewrapArgs({ hidden, readable, writable, mounts }: Confinement, cwd: string): string[] {
  const layers = [
    ...hidden.map((path) => ({ path, args: ['--tmpfs', path] })),
    ...readable.map((path) => ({ path, args: ['--ro-bind', path, path] })),
    ...writable.map((path) => ({ path, args: ['--bind', path, path] })),
  ];
  // Outer folders first, so that a mask inside a bound folder holds, and a bound folder inside a mask shows.
  layers.sort((a, b) => a.path.length - b.path.length);
  const needed = layers.filter(
    ({ path, args }, index) =>
      layers.slice(0, index).findLast((outer) => isInside(path, outer.path))?.args[0] !== args[0],
  );
  return [
    ...BUBBLEWRAP_BASE,
    ...needed.flatMap(({ args }) => args),
    ...mounts.flatMap(({ source, target, writable }) =>
      source === null ? ['--tmpfs', target] : [writable ? '--bind' : '--ro-bind', source, target],
    ),
    ...['--info-fd', '3', '--chdir', cwd, '--'],
  ];
}

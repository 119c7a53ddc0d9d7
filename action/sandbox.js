import { spawnSync } from 'node:child_process';
import { setUp } from './install.js';

const probe = () => spawnSync('bwrap', ['--unshare-pid', '--ro-bind', '/', '/', '--proc', '/proc', '/bin/true']);

/** Changes only GitHub's own runners, which are thrown away after the job. cli-switch judges the outcome. */
export function prepareSandbox(env) {
  if (process.platform !== 'linux' || env.RUNNER_ENVIRONMENT !== 'github-hosted') return;
  try {
    if (probe().error) {
      setUp('sudo', '-n', 'apt-get', 'update', '-qq');
      setUp('sudo', '-n', 'apt-get', 'install', '-y', '-qq', 'bubblewrap');
    }
    // Ubuntu 24.04 withholds user namespaces from programs without an AppArmor profile.
    if (probe().status !== 0) setUp('sudo', '-n', 'sysctl', '-w', 'kernel.apparmor_restrict_unprivileged_userns=0');
  } catch ({ message }) {
    console.error(`::warning title=cli-switch::the sandbox could not be set up: ${message}`);
  }
}

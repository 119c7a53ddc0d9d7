export const LOOPBACK = /^(localhost|127(\.\d+){3}|\[::1\])$/;

function isExempt(url: URL, entry: string): boolean {
  const [, domain, port] = /^\*?\.?(.*?)(?::(\d+))?$/.exec(entry.toLowerCase()) ?? [];
  const portMatches = !port || port === (url.port || (url.protocol === 'https:' ? '443' : '80'));
  return entry === '*' || (portMatches && (url.hostname === domain || url.hostname.endsWith(`.${domain}`)));
}

/** The corporate proxy for `url`. Libraries for this read process.env, and each run has an environment of its own. */
export function outboundProxy(url: URL, env: NodeJS.ProcessEnv): string | null {
  const variable = (name: string): string | undefined => env[name] || env[name.toUpperCase()];
  const proxy = variable(`${url.protocol.slice(0, -1)}_proxy`) || variable('all_proxy');
  const exemptions = (variable('no_proxy') ?? '').split(/[\s,]+/).filter(Boolean);
  if (!proxy || LOOPBACK.test(url.hostname) || exemptions.some((entry) => isExempt(url, entry))) return null;
  return proxy.includes('://') ? proxy : `http://${proxy}`;
}

const PASTED_ENDPOINT = /\/(chat\/completions|responses|messages|models)$/;

/** The address of `path` (such as `/v1/messages?beta=true`) on a relay, whether or not its URL ends in the version. */
export function relayUrl(baseUrl: string, path: string): URL {
  const url = new URL(baseUrl);
  const wanted = new URL(path, 'http://relay');
  const segments = url.pathname.split('/').filter(Boolean);
  const prefix = ['', ...segments].join('/').replace(PASTED_ENDPOINT, '');
  // Some gateways keep their endpoints under a version of their own, such as /v4 or /v1beta/openai.
  const ownVersion = /\/(v[2-9]|v\d\w*\/openai)$/.test(prefix);
  url.pathname = ownVersion
    ? prefix + wanted.pathname.replace(/^\/v1(beta)?/, '')
    : prefix.replace(/\/v1(beta)?$/, '') + wanted.pathname;
  for (const [name, value] of wanted.searchParams) url.searchParams.set(name, value);
  return url;
}

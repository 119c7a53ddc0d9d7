export const MASK = '[redacted]';
// Shorter values, such as a local server's placeholder key, would mask ordinary words.
const SHORTEST_SECRET = 8;
const SECRET_NAME =
  /(^|_)(API_?KEY|KEY|TOKEN|SECRET|PASSWORD|PASSWD|CREDENTIALS?|PAT)(_\d+)?$|SECRET_ACCESS|PRIVATE_KEY$/i;

export const isSecretName = (name: string): boolean => SECRET_NAME.test(name);

/** Values of variables that are named as secrets, and passwords inside URLs. */
export function secretsInEnvironment(env: Record<string, string | undefined>): string[] {
  return Object.entries(env).flatMap(([name, value = '']) => {
    // A path names where a secret lies, and a plain lower-case word ("postgres") would match ordinary text.
    if (isSecretName(name)) return /^(\/[\w.-]+){2,}$|^[a-z]{1,15}$/.test(value) ? [] : [value];
    return /^\w+:\/\/[^/:@]*:([^/@]*[^/@a-z][^/@]*)@/.exec(value.slice(0, 1000))?.slice(1) ?? [];
  });
}

/** Masks known secret values in whatever is printed or stored. */
export class Redactor {
  readonly #secrets = new Set<string>();
  #spellings: string[] = [];

  constructor(secrets: Iterable<string> = []) {
    this.add(secrets);
  }

  get secrets(): string[] {
    return [...this.#secrets];
  }

  add(secrets: Iterable<string>): void {
    for (const secret of secrets) if (secret.trim().length >= SHORTEST_SECRET) this.#secrets.add(secret.trim());
    const spellings = this.secrets.flatMap((secret) => [
      secret,
      JSON.stringify(secret).slice(1, -1),
      new URLSearchParams({ '': secret }).toString().slice(1),
      // Without the last group, which depends on what follows the secret.
      Buffer.from(secret)
        .toString('base64')
        .slice(0, Math.floor(Buffer.byteLength(secret) / 3) * 4),
    ]);
    this.#spellings = [...new Set(spellings)].sort((a, b) => b.length - a.length);
  }

  text(text: string): string {
    return this.#spellings.reduce((masked, secret) => masked.replaceAll(secret, MASK), text);
  }

  /** A masked copy of JSON data. */
  value<Value>(value: Value): Value {
    if (typeof value === 'string') return this.text(value) as Value;
    if (Array.isArray(value)) return value.map((item) => this.value(item)) as Value;
    if (value === null || typeof value !== 'object') return value;
    return Object.fromEntries(Object.entries(value).map(([key, item]) => [this.text(key), this.value(item)])) as Value;
  }

  /** The last `length` characters, masked before the cut so that it cannot leave half a secret. */
  tail(text: string, length: number): string {
    return this.text(text).slice(-length);
  }
}

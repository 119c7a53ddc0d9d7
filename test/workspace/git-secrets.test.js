import { expect, test } from 'vitest';
import { gitConfigSecrets } from '../../src/workspace/git-secrets.ts';
import { findProject } from '../../src/workspace/project.ts';
import { setUp } from './repository.js';

test('credentials are found in URLs, headers and included files, and user names are not', () => {
  const user = setUp({});
  const basic = Buffer.from('x-access-token:decoded-token').toString('base64');
  user.git('remote', 'add', 'a', 'https://someone:pass%2Fword;1@example.com/a.git');
  user.git('remote', 'add', 'b', 'https://organisation@example.com/b.git');
  user.git('remote', 'add', 'c', 'ssh://deployer@example.com/c.git');
  user.git('config', 'url.https://a-long-token-in-place-of-a-user@example.com/.insteadOf', 'https://example.com/');
  user.git('config', 'http.extraHeader', 'Authorization: Bearer bearer-token');
  user.git('config', `includeIf.gitdir:${user.root}/.git.path`, `${user.base}/credentials`);
  user.git(
    'config',
    '--file',
    `${user.base}/credentials`,
    'http.https://example.com/.extraheader',
    `AUTHORIZATION: basic ${basic}`,
  );
  expect(gitConfigSecrets(findProject(user.root)).sort()).toEqual(
    ['pass%2Fword;1', 'pass/word;1', 'a-long-token-in-place-of-a-user', 'bearer-token', basic, 'decoded-token'].sort(),
  );
});

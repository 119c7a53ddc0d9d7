import fs from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { exists, ISOLATED, read, setUp, write } from './repository.js';

describe.each(ISOLATED)('%s', (kind) => {
  test('has the dependencies, and they resolve inside the workspace', async () => {
    const user = setUp({ '.gitignore': 'node_modules\n.env\nenv/\n', 'packages/a/index.js': 'a' });
    write(user.root, {
      '.env': 'KEY=1',
      'node_modules/x/index.js': 'x',
      'env/pyvenv.cfg': '',
      'env/bin/pytest': `#!${user.root}/env/bin/python\n`,
      'env/lib/site-packages/app.pth': `${user.root}/src\n${user.root}-other\n`,
    });
    write(user.base, { 'shared/node_modules/y/index.js': 'y' });
    fs.symlinkSync('../packages/a', join(user.root, 'node_modules/relative'));
    fs.symlinkSync(join(user.root, 'packages/a'), join(user.root, 'node_modules/absolute'));
    fs.symlinkSync(join(user.base, 'shared/node_modules'), join(user.root, 'packages/a/node_modules'));

    const changes = await user.run(kind, (root) => {
      for (const name of ['relative', 'absolute'])
        expect(fs.realpathSync(join(root, 'node_modules', name))).toBe(join(root, 'packages/a'));
      expect(read(root, 'env/bin/pytest')).toBe(`#!${root}/env/bin/python\n`);
      expect(read(root, 'env/lib/site-packages/app.pth')).toBe(`${root}/src\n${user.root}-other\n`);
      expect(exists(root, '.env')).toBe(kind === 'temp_copy');
      for (const name of ['node_modules/x/index.js', 'packages/a/node_modules/y/index.js'])
        fs.appendFileSync(join(root, name), '!');
    });
    expect(changes.files).toEqual([]);
    expect([read(user.root, 'node_modules/x/index.js'), read(user.base, 'shared/node_modules/y/index.js')]).toEqual([
      'x',
      'y',
    ]);
  });
});

import { setTimeout as sleep } from 'node:timers/promises';
import { expect, onTestFinished, test, vi } from 'vitest';
import { FolderListings } from '../../src/workspace/folder-listings.ts';
import { setUp, write } from './repository.js';

test('a second walk sees what was added to folders that the first one remembered', async () => {
  const { root } = setUp({ 'a/b/old.txt': '' });
  // Only folders that have rested a while are remembered.
  await sleep(50);
  vi.setSystemTime(Date.now() + 60_000);
  onTestFinished(() => vi.useRealTimers());
  const listings = new FolderListings(root, /^HEAD$/);
  const walk = async () => {
    const seen = [];
    await listings.walk((path) => path !== '.git' && seen.push(path) > 0);
    return seen.sort();
  };
  expect(await walk()).toEqual(['a', 'a/b']);
  write(root, { 'a/b/HEAD': '', 'a/b/c/HEAD': '' });
  expect(await walk()).toEqual(['a', 'a/b', 'a/b/HEAD', 'a/b/c', 'a/b/c/HEAD']);
});

import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { PASS_REFERENCE_PATH, passReference } from './pass-reference.ts';

const PAGES = readdirSync('docs')
  .filter((name) => name.endsWith('.md'))
  .map((name) => `docs/${name}`);

const withoutCode = (path: string): string => readFileSync(path, 'utf8').replaceAll(/^ *```[^]*?```/gm, '');

function anchorsOf(path: string): string[] {
  const headings = [...withoutCode(path).matchAll(/^#+ (.*)/gm)].map(([, heading]) => heading);
  return headings.map((heading) =>
    heading
      .toLowerCase()
      .replaceAll(/[^\w -]/g, '')
      .replaceAll(' ', '-'),
  );
}

function linksOf(path: string): { file: string; anchor: string }[] {
  const targets = [...withoutCode(path).matchAll(/\]\((?!https?:)([^)#]*)#?([^)]*)\)/g)];
  return targets.map(([, file, anchor]) => ({ file: file ? join(dirname(path), file) : path, anchor }));
}

test.each(['README.md', ...PAGES])('the links of %s lead somewhere', (path) => {
  const broken = linksOf(path).filter(
    ({ file, anchor }) => !existsSync(file) || (anchor && !anchorsOf(file).includes(anchor)),
  );
  expect(broken).toEqual([]);
});

test('the README lists every page of the manual', () => {
  expect(linksOf('README.md').map(({ file }) => file)).toEqual(expect.arrayContaining(PAGES));
});

test('the pass reference is what `npm run docs` would write', async () => {
  expect(readFileSync(PASS_REFERENCE_PATH, 'utf8')).toBe(await passReference());
});

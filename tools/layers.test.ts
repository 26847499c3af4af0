import { readdirSync, readFileSync } from 'node:fs';
import { posix } from 'node:path';
import { expect, test } from 'vitest';

/** Each may import from those before it, unless `ONLY` or `NEVER` says otherwise. */
// prettier-ignore
const LAYERS = [
  'compiler/support', 'compiler/graph', 'compiler/ir', 'compiler/text', 'compiler/bitcode', 'compiler/analysis', 'compiler/pass',
  'compiler/passes', 'compiler/targets', 'compiler/frontend', 'exec', 'protocol', 'formats', 'engine', 'worker', 'api', 'cli', 'ui',
  'testing',
];

/** By the start of a path: all that it may import, apart from packages. */
const ONLY = {
  'protocol/': ['protocol/'],
  'formats/': ['formats/', 'protocol/'],
  'ui/': ['ui/', 'formats/', 'protocol/'],
  'api/types.ts': ['api/'],
  'api/error.ts': ['api/'],
};

const NEVER = {
  'exec/wave/': ['compiler/targets/'],
  'api/': ['worker/'],
  'cli/': ['worker/', 'api/'],
};

const WITH_NODE = ['cli/', 'testing/'];

function isAllowed(file: string, specifier: string) {
  const isUnder = (path: string, starts: readonly string[]) => starts.some((start) => path.startsWith(start));
  if (specifier.startsWith('node:')) return isUnder(file, WITH_NODE);
  if (!specifier.startsWith('.')) return !file.startsWith('protocol/');
  const target = posix.join(posix.dirname(file), specifier);
  // The manifest holds the version, and is no layer's.
  if (target === '../package.json') return true;
  const [from, to] = [file, target].map((path) => LAYERS.findIndex((layer) => path.startsWith(`${layer}/`)));
  const listsIn = (table: Record<string, string[]>) =>
    Object.keys(table).flatMap((start) => (file.startsWith(start) ? [table[start]] : []));
  return (
    from >= 0 &&
    to <= from &&
    listsIn(ONLY).every((list) => isUnder(target, list)) &&
    !isUnder(target, listsIn(NEVER).flat())
  );
}

test('a layer imports only the layers before it', () => {
  const files = readdirSync('src', { recursive: true, encoding: 'utf8' })
    .map((file) => file.replaceAll('\\', '/'))
    .filter((file) => /(?<!\.test)\.tsx?$/.test(file));
  const imports = files.flatMap((file) =>
    [
      ...readFileSync(`src/${file}`, 'utf8').matchAll(
        /(?:^(?:import|export|\}).*? from |^import |\bimport\()'([^']+)'/gm,
      ),
    ].map(([, specifier]) => [file, specifier]),
  );
  expect(imports.length).toBeGreaterThan(files.length);
  expect(imports.filter(([file, specifier]) => !isAllowed(file, specifier))).toEqual([]);
});

test.each([
  ['compiler/ir/a.ts', '../passes/b.ts'],
  ['ui/a.ts', '../engine/b.ts'],
  ['exec/wave/a.ts', '../../compiler/targets/b.ts'],
  ['engine/a.ts', 'node:fs'],
])('%s may not import %s', (file, specifier) => {
  expect(isAllowed(file, specifier)).toBe(false);
});

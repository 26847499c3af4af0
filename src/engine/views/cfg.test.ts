import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { BLOCK_METRICS } from '../../protocol/index.ts';
import { available, openSession } from '../../testing/product/session.ts';
import { drawCfg, type DrawingOptions } from './drawing.ts';

const example = (name: string) =>
  readFileSync(new URL(`../../ui/examples/sources/${name}.ll`, import.meta.url), 'utf8');

async function graphOf(source: string, pipeline = '') {
  const { engine, steps, summary } = await openSession(source, { pipeline });
  const cfg = available(engine.cfg({ step: steps.length - 1, base: null, function: summary.functions[0] }));
  const block = (name: string) => cfg.blocks.find((candidate) => candidate.name === name)!;
  return {
    cfg,
    block,
    edges: (name: string) =>
      block(name).edges.map(({ label, to, change }) => `${label}>${cfg.blocks[to].name} ${change}`),
    draw: (options: Partial<DrawingOptions>) =>
      available(drawCfg(cfg, { namesOnly: false, around: null, foldedLoops: [], revealed: [], ...options })),
  };
}

function dumpOf(before: string, after: string) {
  const print = (title: string, body: string) =>
    `*** IR Dump ${title} ***\ndefine void @f(i32 %x) {\nentry:\n  ${body}\na:\n  ret void\nb:\n  ret void\n}\n`;
  return print('At Start', before) + print('After Edit on f', after);
}

const switchOf = (...cases: [number, string][]) =>
  `switch i32 %x, label %b [\n${cases.map(([value, to]) => `    i32 ${value}, label %${to}\n`).join('')}  ]`;

test('the case that is taken is the edge that stays', async () => {
  const { edges, block } = await graphOf(example('constant-switch'), 'dxil-remove-dead-blocks');
  expect(block('debug').lines).toMatchObject([{ text: '  br label %choose', change: 'removed' }]);
  expect(edges('choose')).toEqual(['2>done same', 'default>cheap removed', '1>done removed']);
});

test('the edges of a switch pair by case', async () => {
  const lost = await graphOf(dumpOf(switchOf([1, 'a'], [2, 'a']), switchOf([2, 'a'])));
  expect(lost.edges('entry')).toEqual(['default>b same', '2>a same', '1>a removed']);
  const swapped = await graphOf(dumpOf(switchOf([1, 'a'], [2, 'b']), switchOf([1, 'b'], [2, 'a'])));
  expect(swapped.edges('entry').slice(1)).toEqual(['1>b added', '2>a added', '1>a removed', '2>b removed']);
});

test('no case is called dead when a dump does not say which twin stayed', async () => {
  const { edges } = await graphOf(dumpOf(switchOf([1, 'a'], [2, 'a']), 'br label %a'));
  expect(edges('entry')).toEqual(['>a same', 'default>b removed', '1 or 2>a removed']);
});

test('a long block shows its removed line, a line that is asked for, and all of a cut line', async () => {
  const stores = Array.from({ length: 40 }, (_, at) => `  store volatile i32 ${at}, ptr %p, align 4`);
  const body = stores.toSpliced(20, 0, '  %dead = add i32 1, 2').join('\n');
  const { draw, block } = await graphOf(`define void @f(ptr %p) {\nentry:\n${body}\n  ret void\n}`, 'dce');
  const { id } = block('entry').lines[12];
  const { lines } = draw({ revealed: [id!] }).blocks[0];
  expect(lines.slice(7, 12).map(({ text, change }) => `${change} ${text}`)).toEqual([
    'same ; … 5 more lines',
    'same store volatile i32 12, ptr %p',
    'same ; … 7 more lines',
    'removed %dead = add i32 1, 2',
    'same ; … 14 more lines',
  ]);
  expect(lines[8].wholeText).toBe('store volatile i32 12, ptr %p, align 4');
  expect(draw({}).hideable).toContain(id);
});

test('only an edge to a dominator is a back edge', async () => {
  const closings = async (pipeline: string) =>
    (await graphOf(example('irreducible'), pipeline)).cfg.blocks.flatMap(({ edges }) =>
      edges.flatMap(({ closes, change }) => (change === 'removed' ? [] : (closes ?? []))),
    );
  expect(await closings('')).toEqual(['retreating']);
  expect(await closings('fix-irreducible')).toContain('back');
});

test('a folded loop takes the place of its blocks in dominance', async () => {
  const { draw, block } = await graphOf(`define void @f(i1 %c) {
entry:
  br label %loop
loop:
  br label %latch
latch:
  br i1 %c, label %loop, label %done
done:
  ret void
}`);
  const [, loop, done] = draw({ foldedLoops: [block('loop').id] }).blocks;
  expect(done.structure?.dominator).toBe(loop.id);
  expect(loop.structure).toMatchObject({ postDominator: done.id, cycle: { header: loop.id } });
  expect(loop.holds).toContain(block('latch').id);
});

test('a block without its code leaves room for a tag that names another', async () => {
  const { draw } = await graphOf('define void @f() {\na:\n  br label %longer\nlonger:\n  ret void\n}', 'dce');
  const [first] = draw({ namesOnly: true, tagColumns: 12 }).blocks;
  expect(first.name).toBe('a');
  expect(first.box.width).toBeGreaterThan('a dominated by longer'.length * BLOCK_METRICS.characterWidth);
});

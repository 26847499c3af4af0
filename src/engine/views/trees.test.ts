import { describe, expect, it } from 'vitest';
import { isUnavailable, type TreeKind } from '../../protocol/index.ts';
import { openWorkspace } from '../../testing/product/workspace.ts';
import { treeOf } from './trees.ts';

const SIGNS = { same: '', added: '+', removed: '-', changed: '~', moved: '?' };

async function spell(source: string, kind: TreeKind, pipeline = '') {
  const step = { name: pipeline || 'input', occurrence: 0 };
  const { engine, place } = await openWorkspace({ source, pipeline, target: 'none', step });
  const diff = engine.diff({ ...place, base: null });
  if (isUnavailable(diff)) throw new Error(diff.unavailable);
  const { blocks } = treeOf(diff, kind)!;
  return blocks
    .filter(({ edges, change }) => edges.length > 0 || change !== 'same')
    .map(({ name, change, edges }) => {
      const children = edges.map((edge) => `${SIGNS[edge.change]}${blocks[edge.to].name}${edge.label}`);
      return `${SIGNS[change]}${name}: ${children.join(' ')}`.trim();
    });
}

const LOOP = 'a -> h\nh -> b, c\nb -> b, l\nc -> l\nl -> h, x\nunreached -> x';

describe('trees', () => {
  it('give dominators, post-dominators, the loop nest and control dependence', async () => {
    expect(await spell(LOOP, 'dominators')).toEqual(['a: h', 'h: b c l', 'l: x']);
    expect(await spell(LOOP, 'post-dominators')).toEqual(['(exit): x', 'h: a', 'l: h b c', 'x: l']);
    expect(await spell(LOOP, 'loops')).toEqual(['(function): a loop h x', 'loop h: loop b c l']);
    expect(await spell(LOOP, 'control')).toEqual(['(start): a h l x', 'h: bT cF', 'b: bT', 'l: hT lT']);
  });

  it('have every block of a function that never returns', async () => {
    expect(await spell('a -> b\nb -> b', 'post-dominators')).toEqual(['(exit): b', 'b: a']);
  });

  it('give names as they were written', async () => {
    expect(await spell('1 -> "x y" -> é -> α', 'dominators')).toEqual(['1: x y', 'x y: é', 'é: α']);
  });

  it('mark the blocks whose parent a step changed', async () => {
    expect(await spell('a -> b\nb -> c, d', 'dominators', 'mergereturn')).toEqual([
      'a: b',
      'b: c d +UnifiedReturnBlock',
      '+UnifiedReturnBlock:',
    ]);
    const merged = await spell('a -> b\nb -> c, d\nc -> d', 'dominators', 'simplifycfg');
    expect(merged).toEqual(['a: +c +d -b', '~c:', '~d:', '-b: -c -d']);
  });
});

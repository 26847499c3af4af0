import { describe, expect, it } from 'vitest';
import { run, runPipeline } from '../../api/index.ts';
import { uniformity } from '../../compiler/analysis/uniformity.ts';
import { Random } from '../../compiler/support/random.ts';
import { printModule } from '../../compiler/text/printer.ts';
import { formatLaunch } from '../../exec/launch/format-launch.ts';
import { seededLaunch } from '../../exec/simt/seeded-launch.ts';
import { edgeListFrontend } from './edge-list.ts';
import { languageOf } from './index.ts';
import { irFrontend } from './ir.ts';

const read = (text: string) => edgeListFrontend.read({ text });
const functionOf = (text: string) => read(text).module!.definitions()[0];
const messages = (text: string) => read(text).diagnostics.map(({ span, message }) => `${span?.line}: ${message}`);
const launchOf = (text: string) => JSON.parse(formatLaunch(seededLaunch(functionOf(text))));

function shapeOf(fn: ReturnType<typeof functionOf>) {
  return [...fn.blocks].map(
    (block) =>
      `${block.name}:${block
        .successors()
        .map(({ name }) => name)
        .join()}`,
  );
}

/** Each block's count of visits, lane by lane. */
function visitsOf(text: string, options = {}) {
  const counts = run(text, launchOf(text), options).buffers['0'];
  return Array.from({ length: counts.length / 32 }, (_, row) => counts.slice(row * 32, row * 32 + 32));
}

/** Every node has an edge to a later one, so all can end. */
function randomSketch(random: Random) {
  const size = random.between(2, 10);
  const marked = new Set<string>();
  const lines = Array.from({ length: size - 1 }, (_, node) => {
    const targets = Array.from({ length: random.pick([0, 1, 1, 1, 2, 3]) }, () => random.below(size + 1));
    targets.splice(random.below(targets.length + 1), 0, random.between(node + 1, Math.min(node + 2, size - 1)));
    if (targets.length > 1 && random.chance(0.4)) marked.add(`n${node}`);
    return `n${node} -> ${targets.map((to) => `n${to}`).join(', ')}${marked.has(`n${node}`) ? ' [divergent]' : ''}`;
  });
  return { text: lines.join('\n'), marked };
}

describe('an edge list', () => {
  it('has its blocks and edges in the order written', () => {
    const text = '\ufeff# a note\r\n1 → "x y", %c // why\r\n\t"x y", c -> d-e -> f; f -> g, g, f\r\n1->g';
    expect(languageOf({ text })).toBe('edges');
    expect(shapeOf(functionOf(text))).toEqual(['1:x y,c,g', 'x y:d-e', 'c:d-e', 'd-e:f', 'f:g,g,f', 'g:']);
    const printed = printModule(read(text).module!);
    expect(printModule(irFrontend.read({ text: printed }).module!)).toBe(printed);
  });

  it('keeps the names of blocks that values would take', () => {
    expect(shapeOf(functionOf('lane -> visits, column'))).toEqual(['lane:visits,column', 'visits:', 'column:']);
  });

  it('reports each line that is wrong', () => {
    expect(messages('a -> b c\nb -> c,\nc -> d [uniform]')).toEqual([
      "1: expected '->', ',' or '[divergent]', not 'c'",
      "2: expected a block's name after ','",
      "3: expected '->', ',' or '[divergent]', not '['",
    ]);
  });

  it('says what is odd about a graph', () => {
    expect(messages('a -> a, b, c\nb -> b [divergent]\nz -> c')).toEqual([
      "1: an edge leads back to 'a', so a block 'entry' is put before it",
      "2: 'b' needs two edges or more to be divergent",
      "3: no path leads from 'a' to 'z'",
      "2: no path leads from 'b' to an exit, so a wave that gets there never ends",
    ]);
  });

  it('steers the wave clear of an endless loop and towards a marked branch', () => {
    const lanes = visitsOf('a -> stuck, done, b\nstuck -> stuck\nb -> c, d [divergent]\nc -> e, f [divergent]').map(
      (row) => row.filter((count) => count !== 0).length,
    );
    expect(lanes).toEqual([32, 0, 0, 32, 16, 16, 11, 5]);
  });

  it('keeps its diamonds and loops through the optimiser', () => {
    const text = 'a -> b, c\nb -> d\nc -> d\nd -> top\ntop -> e, f, g [divergent]\ne -> h\nf -> h\ng -> h\nh -> top, i';
    const { ir } = runPipeline(text, 'default<O2>');
    expect(shapeOf(irFrontend.read({ text: ir }).module!.definitions()[0])).toEqual(shapeOf(functionOf(text)));
  });

  it('diverges exactly where it is marked, ends, and runs alike after passes and on GCN', () => {
    const count = Number(process.env.SKETCHES ?? 12);
    for (let seed = 1; seed <= count; seed++) {
      const { text, marked } = randomSketch(new Random(seed));
      const fn = functionOf(text);
      const divergent = [...fn.blocks].filter((block) => uniformity(fn).isDivergent(block.terminator));
      expect(new Set(divergent.map(({ name }) => name)), text).toEqual(marked);
      const visits = visitsOf(text);
      const pipeline = 'lower-switch,mergereturn,fix-irreducible,unify-loop-exits,structurizecfg';
      expect(visitsOf(text, { pipeline }), text).toEqual(visits);
      const target = seed % 2 ? 'gfx900' : 'gfx1100';
      expect(visitsOf(text, { pipeline: seed % 3 ? 'default<O2>' : '', target }), text).toEqual(visits);
    }
  });
});

import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { dominatorTree, postDominatorTree } from '../../compiler/analysis/dominators.ts';
import { cycleInfo, loopInfo } from '../../compiler/analysis/loops.ts';
import { uniformity } from '../../compiler/analysis/uniformity.ts';
import { findCycles } from '../../compiler/graph/cycles.ts';
import { reachableFrom } from '../../compiler/graph/orders.ts';
import type { Block } from '../../compiler/ir/block.ts';
import type { Func } from '../../compiler/ir/function.ts';
import type { Listing } from '../../compiler/text/listing.ts';
import { ANALYSES, passOf, STEPPABLE_PASSES, type Algorithm } from '../../protocol/index.ts';
import { arbitraryCfg } from '../../testing/ir/graphs.ts';
import { parseIr } from '../../testing/ir/text.ts';
import { randomCfg } from '../../testing/ir/random-cfg.ts';
import { available, openSession } from '../../testing/product/session.ts';
import { CompiledSteps } from '../compiled-steps.ts';
import { withIds } from '../diff/spelling.ts';
import { parsePipeline } from '../pipelines/parse.ts';
import { planFor } from '../plan.ts';
import { functionAt } from '../views/diff.ts';
import { livenessAt } from '../views/liveness.ts';
import { MAX_BLOCKS, momentOf, storyOf } from './moments.ts';
import { MAX_MOMENTS, type Told } from './story.ts';

const SEEDS = Array.from({ length: 12 }, (_, seed) => seed);

function compile(source: string, pipeline = '', target = 'none') {
  const plan = planFor(parseIr(source), { target, passes: parsePipeline(pipeline), exact: true });
  const steps = new CompiledSteps(plan, () => parseIr(source));
  expect([...steps.run()].at(-1)?.failure).toBeUndefined();
  const [name] = steps.functionNames();
  const story = (algorithm: Algorithm, step = plan.passes.length) =>
    available(storyOf(steps, { step, function: name, algorithm })).moments;
  const fn = (step = plan.passes.length) => available(functionAt(steps, step, name));
  return { steps, name, story, fn };
}

const last = (moments: readonly Told[]) => moments[moments.length - 1];
const rowsOf = ({ tables }: Told, title: string) => tables.find((table) => table.title === title)?.rows ?? [];
const members = (set: string) => set.slice(1, -1).split(', ').filter(Boolean).sort();
const namesOf = (blocks: readonly Block[]) => blocks.map(({ name }) => name).sort();
const column = (told: Told, title: string, at: number) =>
  Object.fromEntries(rowsOf(told, title).map((row) => [row[0], row[at]]));
const sets = (told: Told, title: string, at: number) =>
  Object.fromEntries(rowsOf(told, title).map((row) => [row[0], members(row[at])]));
const byBlock = <T>(blocks: Iterable<Block>, of: (block: Block) => T) =>
  Object.fromEntries([...blocks].map((block) => [block.name, of(block)]));

function sourceOf(successors: readonly (readonly number[])[]) {
  const blocks = successors.map((targets, node) => {
    const cases = targets.slice(1).map((target, at) => `i32 ${at}, label %b${target}`);
    return `b${node}:\n  ${targets.length === 0 ? 'ret void' : `switch i32 %x, label %b${targets[0]} [ ${cases.join(' ')} ]`}\n`;
  });
  return `define void @f(i32 %x) {\n${blocks.join('')}}`;
}

describe("an analysis's last moment is the compiler's own result", () => {
  test('dominators, frontiers, natural loops and T1/T2, on graphs of any shape', () => {
    const verdicts = new Set<boolean>();
    const check = fc.property(arbitraryCfg, ({ successors }) => {
      const { story, fn: live } = compile(sourceOf(successors));
      const fn = live();
      const tree = dominatorTree(fn);
      const blocks = tree.preorder();

      const dominators = last(story('dominators'));
      expect(sets(dominators, 'Dominators', 1)).toEqual(
        byBlock(blocks, (block) => namesOf(blocks.filter((other) => tree.dominates(other, block)))),
      );
      expect(column(dominators, 'Dominators', 2)).toEqual(byBlock(blocks, (block) => tree.idom(block)?.name ?? ''));

      const isInFrontier = (block: Block, join: Block) =>
        !tree.strictlyDominates(block, join) &&
        join.predecessors().some((from) => tree.isReachable(from) && tree.dominates(block, from));
      expect(sets(last(story('frontiers')), 'Frontiers', 2)).toEqual(
        byBlock(blocks, (block) => namesOf(blocks.filter((join) => isInFrontier(block, join)))),
      );

      expect(sets(last(story('loops')), 'Loops', 2)).toEqual(
        Object.fromEntries(loopInfo(fn).all.map((loop) => [loop.header.name, namesOf(loop.blocks())])),
      );

      const isReducible = cycleInfo(fn).all.every((cycle) => cycle.isReducible);
      verdicts.add(isReducible);
      expect(last(story('reduction')).listing.blocks.length === 1).toBe(isReducible);
    });
    fc.assert(check, { seed: 15, numRuns: 150 });
    expect(verdicts.size).toBe(2);
  });

  test('liveness and divergence', () => {
    for (const seed of SEEDS) {
      const { steps, name, story, fn: live } = compile(randomCfg(seed).source, 'mem2reg');
      const { liveIn } = available(livenessAt(steps, { step: 1, function: name }));
      const fn = live();
      expect(sets(last(story('liveness')), 'Live', 1)).toEqual(
        byBlock(fn.blocks, ({ id }) => liveIn.get(id)?.toSorted()),
      );

      const lanes = uniformity(fn);
      const values = fn.instructions().filter((inst) => inst.type.kind !== 'void' && lanes.isDivergent(inst));
      const branches = [...fn.blocks].filter(
        (block) => block.successors().length > 1 && lanes.hasDivergentTerminator(block),
      );
      expect(Object.keys(column(last(story('divergence')), 'Divergent', 1)).sort()).toEqual(
        [...values.map((value) => `%${value.name}`), ...branches.map((block) => `branch in ${block.name}`)].sort(),
      );
    }
  });

  test('before SSA, a variable is live where a path leads to a load without passing a store', () => {
    for (const seed of SEEDS) {
      const { story, fn } = compile(randomCfg(seed).source);
      const live = sets(last(story('liveness')), 'Live', 1);
      const x = fn().locals.get('x');
      const firstAccess = (block: Block) =>
        [...block.instructions].find((inst) => inst.operands().some((operand) => operand === x))?.opcode;
      for (const block of fn().blocks) {
        const ahead = reachableFrom([block], (next) => (firstAccess(next) ? [] : next.successors()));
        expect(live[block.name].includes('%x')).toBe([...ahead].some((next) => firstAccess(next) === 'load'));
      }
    }
  });
});

/** Unnamed values have other numbers in a story, so they are compared by id. */
const canonical = (listing: Listing) =>
  listing.lines.map((line, at) => withIds(listing, at, line.replace(/\s*; preds.*/, '')));

describe("a pass's moments lead from the step before to its real result", () => {
  const PIPELINES = [
    'mem2reg,sccp,lower-switch,mergereturn,split-nodes<max-copied=60>,jump-threading,simplifycfg',
    'sroa,dxil-remove-dead-blocks,amdgpu-unify-divergent-exit-nodes,fix-irreducible,unify-loop-exits,lower-switch,structurizecfg',
  ];

  const [KERNELS, SHAPES, IRREDUCIBLE_SHAPES] = [6, 20, 6];

  test('on random graphs, for every pass that has moments', () => {
    const eventful = new Set<string>();
    const kernels = SEEDS.slice(0, KERNELS).map((seed) => randomCfg(seed, 9).source);
    const irreducible = arbitraryCfg.filter((cfg) => findCycles(cfg).all.some(({ isReducible }) => !isReducible));
    const shapes = [
      ...fc.sample(arbitraryCfg, { seed: 15, numRuns: SHAPES }),
      ...fc.sample(irreducible, { seed: 15, numRuns: IRREDUCIBLE_SHAPES }),
    ].map(({ successors }) => sourceOf(successors));
    for (const [seed, source] of [...kernels, ...shapes].entries()) {
      const compiled = [
        ...PIPELINES.map((pipeline) => compile(source, pipeline)),
        ...(seed < 2 ? [compile(source, 'mem2reg', 'gfx900')] : []),
      ];
      for (const { steps, name, story } of compiled) {
        for (const summary of steps.summaries) {
          const [index, pass] = [summary.index, passOf(summary)];
          if (!STEPPABLE_PASSES.some((known) => known === pass)) continue;
          const moments = story('pass', index);
          const [before, after] = available(steps.compare(index - 1, index, name));
          expect(canonical(moments[0].listing), `${pass}, seed ${seed}`).toEqual(canonical(before.listing));
          expect(canonical(last(moments).listing), `${pass}, seed ${seed}`).toEqual(canonical(after.listing));
          for (const { sentence } of moments)
            expect(sentence).toMatch(/^(?!.*(?:undefined|unnamed|``| {2}| [,.]))[A-Z\d`].*\.$/);
          if (moments.length > 2) eventful.add(pass);
        }
      }
    }
    expect(eventful).toEqual(new Set(STEPPABLE_PASSES));
  });

  test("simplifycfg's edge updates turn the first graph into the last, and its trees into fresh ones", () => {
    const edgesOf = (fn: Func) =>
      new Set([...fn.blocks].flatMap((block) => block.successors().map((next) => `${block.name} → ${next.name}`)));
    for (const seed of SEEDS) {
      const { story, fn: live } = compile(randomCfg(seed).source, 'mem2reg,simplifycfg');
      const moments = story('pass');
      const edges = edgesOf(live(1));
      for (const [edge, update] of moments.flatMap((moment) => rowsOf(moment, 'Edge updates'))) {
        expect(edges.delete(edge)).toBe(update === 'delete');
        if (update === 'insert') edges.add(edge);
      }
      const fn = live();
      expect(edges).toEqual(edgesOf(fn));
      [dominatorTree(fn), postDominatorTree(fn)].forEach((tree, at) => {
        expect(column(last(moments), 'Parents in the two trees', at + 1)).toEqual(
          byBlock(fn.blocks, (block) => tree.idom(block)?.name ?? '—'),
        );
      });
    }
  });

  test('the colours that are told are the registers in the result', () => {
    for (const seed of SEEDS.slice(0, 3)) {
      const { steps, story } = compile(randomCfg(seed, 6).source, 'mem2reg', 'gfx900');
      const moments = story(
        'pass',
        steps.summaries.findIndex(({ name }) => name === 'amdgpu-regalloc'),
      );
      const colours = Object.assign(
        {},
        ...moments.flatMap((moment) => [column(moment, 'VGPRs', 1), column(moment, 'SGPRs', 1)]),
      ) as Record<string, string>;
      const [before, after] = [moments[0].listing, last(moments).listing];
      const pairs = before.lines.flatMap((line, at) => {
        const colour = colours[/^\s+(%[vs]\S+) = /.exec(line)?.[1] ?? ''];
        const result = after.lines[after.ids.indexOf(before.ids[at])];
        return colour && result ? [[colour, result.trim().split(' ')[0]]] : [];
      });
      expect(pairs.length).toBeGreaterThan(3);
      expect(pairs.some(([told]) => told.includes(':'))).toBe(true);
      for (const [told, real] of pairs) expect(told).toBe(real);
    }
  });
});

test('divergence tells a run of values that steer nothing in one moment', () => {
  const adds = Array.from({ length: 6 }, (_, at) => `  %v${at + 1} = add i32 %v${at}, 1\n`).join('');
  const source = `define void @f(i32 %v0) {\n${adds}  %c = icmp eq i32 %v1, 0\n  br i1 %c, label %a, label %b\na:\n  ret void\nb:\n  ret void\n}`;
  const sentences = compile(source)
    .story('divergence')
    .map(({ sentence }) => sentence);
  expect(sentences.filter((sentence) => sentence.includes('`%v4`'))).toEqual([expect.stringMatching(/^One by one/)]);
  expect(sentences).toContain('`%c` is divergent, because it uses the divergent `%v1`.');
});

const COUNTING_LOOP = `define void @f(i32 %n, ptr %out) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %next = add i32 %i, 1
  %more = icmp slt i32 %next, %n
  br i1 %more, label %loop, label %done
done:
  store i32 %i, ptr %out
  ret void
}`;

test('divergence tells of a uniform value that is stored after a loop which lanes leave one by one', () => {
  expect(compile(COUNTING_LOOP).story('divergence').at(-2)?.sentence).toMatch(
    /^`%i` is uniform inside the loop of `loop`.* the `store` in `done` may read a different value/,
  );
});

test('liveness lists values in the order of its table', () => {
  expect(compile(COUNTING_LOOP).story('liveness')[1].sentence).toContain('reads `%out` and `%i`, so `{%out, %i}`');
});

test('a block has one place in every moment', () => {
  const { steps, name } = compile(
    randomCfg(3).source,
    'mem2reg,lower-switch,mergereturn,fix-irreducible,structurizecfg,simplifycfg',
  );
  for (const step of [5, 6]) {
    const places = new Map<number, string>();
    for (let moment = 0, count = 1; moment < count; moment++) {
      const told = available(momentOf(steps, { step, function: name, algorithm: 'pass', moment, namesOnly: false }));
      count = told.count;
      for (const { id, box } of told.drawing.blocks) {
        const place = `${box.x} ${box.y} ${box.width}`;
        expect(place).toBe(places.get(id) ?? place);
        places.set(id, place);
      }
    }
    expect(places.size).toBeGreaterThan(3);
  }
});

test('unnamed values keep their numbers while others go', () => {
  const source = 'define i32 @f(i32 %0) {\n  br label %2\n2:\n  br label %3\n3:\n  %4 = add i32 %0, 1\n  ret i32 %4\n}';
  const moments = compile(source, 'simplifycfg').story('pass');
  expect(moments.map(({ sentence }) => sentence)).toContain('Merged `%3` into `%1`: they always run together.');
  expect(last(moments).listing.lines).toContain('  %4 = add i32 %0, 1');
});

test('a large function is refused, and a long story skips to its result', () => {
  const chain = (size: number) => Array.from({ length: size }, (_, node) => (node + 1 < size ? [node + 1] : []));
  expect(() => compile(sourceOf(chain(MAX_BLOCKS + 1))).story('dominators')).toThrow(/at most 200 blocks/);

  const adds = Array.from({ length: MAX_MOMENTS + 100 }, (_, at) => `  %v${at + 1} = add i32 %v${at}, 1\n`);
  const moments = compile(`define void @f(i32 %v0) {\n${adds.join('')}  ret void\n}`).story('divergence');
  expect(moments.length).toBeLessThanOrEqual(MAX_MOMENTS);
  expect(moments.at(-2)?.sentence).toMatch(/skips \d+ moments/);
  expect(rowsOf(last(moments), 'Divergent')).toHaveLength(adds.length + 1);
});

test("a dump has every analysis, on its own ids, but not its passes' moments", async () => {
  const { source } = randomCfg(1);
  const { engine, steps } = await openSession(
    `; *** IR Dump At Start ***\n${source}; *** IR Dump After SimplifyCFGPass on tangle ***\n${source.replace('%lane', '%id').replaceAll('%lane', '%id')}`,
  );
  const request = { step: steps.length - 1, function: 'tangle', moment: 2, namesOnly: false };
  expect(await engine.moment({ ...request, algorithm: 'pass' })).toEqual({
    unavailable: expect.stringContaining('Another compiler'),
  });
  const ids = available(engine.listing(request)).blocks.map(({ id }) => id);
  for (const algorithm of ANALYSES) {
    const { marks } = available(await engine.moment({ ...request, algorithm }));
    expect(ids).toEqual(expect.arrayContaining([...marks.roles.keys()]));
    if (algorithm === 'liveness') expect(marks.roles.size).toBeGreaterThan(0);
  }
});

import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { cfgFromSuccessors } from '../../../compiler/graph/cfg.ts';
import type { Assessment, CounterExample, Question } from '../../../protocol/index.ts';
import { assess } from '../assess.ts';
import { Uncheckable } from '../assessment.ts';
import { practice } from '../practice.ts';
import { assessPicks } from './assess-picks.ts';

/** The definitions, by listing paths. It shares nothing with the code under test. */
class BruteForce {
  readonly edges: number[][];
  readonly nodes: number[];

  constructor(edges: number[][]) {
    this.edges = edges;
    this.nodes = [...new Set(this.paths(0).flat())];
  }

  /** Every path on which no block comes twice, but for the last, which may be the first. */
  paths(from: number, path = [from]): number[][] {
    if (path.length > 1 && path.at(-1) === from) return [path];
    const next = this.edges[path.at(-1)!].filter((to) => to === from || !path.includes(to));
    return [path, ...[...new Set(next)].flatMap((to) => this.paths(from, [...path, to]))];
  }

  between = (from: number, to: number) => this.paths(from).filter((path) => path.at(-1) === to);
  isPath = (path: readonly number[]) => path.slice(1).every((to, at) => this.edges[path[at]].includes(to));
  into = (node: number) => this.nodes.filter((from) => this.edges[from].includes(node));
  dominates = (a: number, b: number) => this.between(0, b).every((path) => path.includes(a));
  strictly = (a: number, b: number) => a !== b && this.dominates(a, b);
  toExits = (from: number) => this.paths(from).filter((path) => this.edges[path.at(-1)!].length === 0);
  postDominates = (a: number, b: number) => this.toExits(b).every((path) => path.includes(a));
  latches = (header: number) => this.into(header).filter((from) => this.dominates(header, from));
  meetOnlyAtEnd = (p: readonly number[], q: readonly number[]) =>
    p[0] !== q[0] && p.slice(0, -1).every((node) => !q.slice(0, -1).includes(node));

  answer(question: Question): number[] {
    const { nodes } = this;
    if (question.about === 'phis') {
      const sources = [0, ...question.blocks.map(Number)];
      return nodes.filter((join) => {
        const ways = sources.flatMap((from) => this.between(from, join)).filter((path) => path.length > 1);
        return ways.some((p) => ways.some((q) => this.meetOnlyAtEnd(p, q)));
      });
    }
    if (!('block' in question)) throw new Error('not a question about a block');
    const block = Number(question.block);
    const above = nodes.filter((node) => this.strictly(node, block));
    const below = nodes.filter((node) => node !== block && this.postDominates(node, block));
    const inLoop = (node: number) =>
      node === block ||
      this.latches(block).some((latch) => this.between(node, latch).some((path) => !path.includes(block)));
    return {
      dominators: () => above,
      'immediate-dominator': () => above.filter((node) => above.every((other) => this.dominates(other, node))),
      frontier: () =>
        nodes.filter(
          (node) => this.into(node).some((from) => this.dominates(block, from)) && !this.strictly(block, node),
        ),
      loop: () => nodes.filter(inLoop),
      reconvergence: () => below.filter((node) => below.every((other) => this.postDominates(other, node))),
    }[question.about]();
  }

  /** Every cycle has a block that dominates the rest of it. */
  isReducible() {
    const cycles = this.nodes.flatMap((node) => this.between(node, node)).filter((path) => path.length > 1);
    return cycles.every((cycle) => cycle.some((head) => cycle.every((node) => this.dominates(head, node))));
  }

  /** Whether no path from `start` leaves the region but through `gate`. */
  isClosed = (region: readonly number[], start: number, gate: number) =>
    (start === gate || region.includes(start)) &&
    region.every((node) => this.edges[node].every((to) => to === gate || region.includes(to)));

  refutes(question: Question, picks: number[], { culprit, paths, region }: CounterExample<number>): boolean {
    const node = culprit!;
    const isPicked = picks.includes(node);
    const [path] = paths;
    const leads = (way: readonly number[], from: number, to: number) => way[0] === from && way.at(-1) === to;
    const avoids = (way: readonly number[], to: number, avoided: number) => leads(way, 0, to) && !way.includes(avoided);
    const cutsOff = (gate: number, block: number) =>
      this.isClosed(region!.blocks, 0, gate) && !region!.blocks.includes(block);
    const coversEdges = () =>
      this.into(node).every((from) => paths.some((way) => way.at(-2) === from && way.at(-1) === node));

    if (question.about === 'phis') {
      const sources = [0, ...question.blocks.map(Number)];
      if (!isPicked)
        return (
          paths.length === 2 &&
          this.meetOnlyAtEnd(path, paths[1]) &&
          paths.every((way) => sources.includes(way[0]) && way.at(-1) === node)
        );
      const defining = [...sources, ...this.answer(question)];
      const lastDefinitions = this.between(0, node).map((way) =>
        way.slice(0, -1).findLast((each) => defining.includes(each)),
      );
      const isClear = (way: readonly number[]) =>
        way[0] === path[0] && way.slice(1, -1).every((each) => !defining.includes(each));
      return node === 0 || (coversEdges() && paths.every(isClear) && lastDefinitions.every((last) => last === path[0]));
    }
    if (!('block' in question)) return false;
    const block = Number(question.block);
    switch (question.about) {
      case 'dominators':
        return isPicked ? node === block || avoids(path, block, node) : cutsOff(node, block);
      case 'immediate-dominator':
        if (node === block || avoids(path, block, node)) return true;
        return (
          leads(path, node, block) &&
          path.slice(1, -1).some((later) => this.dominates(later, block) && this.dominates(node, later))
        );
      case 'frontier':
        if (!isPicked)
          return (
            leads(path, block, node) &&
            this.dominates(block, path.at(-2)!) &&
            (node === block || avoids(paths[1], node, block))
          );
        return region
          ? node !== block && cutsOff(block, node)
          : coversEdges() && paths.every((way) => way[0] === 0 && !way.slice(0, -1).includes(block));
      case 'loop':
        if (!isPicked)
          return (
            leads(path, block, block) &&
            path.includes(node) &&
            !path.slice(1, -1).includes(block) &&
            this.latches(block).includes(path.at(-2)!)
          );
        return region
          ? this.isClosed(region.blocks, node, block) &&
              region.blocks.every((each) => !this.latches(block).includes(each))
          : avoids(path, node, block);
      case 'reconvergence':
        if (node === block || (path[0] === block && this.edges[path.at(-1)!].length === 0 && !path.includes(node)))
          return true;
        return (
          leads(path, block, node) &&
          path.slice(1, -1).some((earlier) => this.postDominates(earlier, block) && this.postDominates(node, earlier))
        );
    }
  }
}

/** No edge leads to the entry, as in IR. Self-loops, twin edges, several exits and unreachable blocks all occur. */
const graphs = fc
  .integer({ min: 2, max: 7 })
  .chain((size) =>
    fc.tuple(
      ...Array.from({ length: size }, (_, node) =>
        fc.array(fc.integer({ min: 1, max: size - 1 }), { minLength: node < size / 2 ? 1 : 0, maxLength: 3 }),
      ),
    ),
  );

function judge(edges: number[][], question: Question, picks: readonly (number | string)[]): Assessment | undefined {
  const names = edges.map((_, node) => String(node));
  const named = {
    cfg: cfgFromSuccessors(edges),
    names,
    ids: [],
    nodesNamed: (wanted: readonly string[]) => wanted.map(Number),
  };
  try {
    return assessPicks(question, named, picks.map(String));
  } catch (error) {
    if (error instanceof Uncheckable) return undefined;
    throw error;
  }
}

function numbered({ culprit, paths, region }: CounterExample): CounterExample<number> {
  return {
    culprit: Number(culprit),
    paths: paths.map((path) => path.map(Number)),
    region: region && { label: region.label, blocks: region.blocks.map(Number) },
  };
}

describe('on random graphs', () => {
  test.each(['dominators', 'immediate-dominator', 'frontier', 'phis', 'loop', 'reconvergence'] as const)(
    '%s: the definition’s answer is right, and each of its neighbours is refuted',
    (about) => {
      let refuted = 0;
      const property = fc.property(graphs, fc.nat(), fc.nat(), (edges, first, second) => {
        const brute = new BruteForce(edges);
        const [block, other] = [first, second].map((index) => String(brute.nodes[index % brute.nodes.length]));
        const question: Question = about === 'phis' ? { about, blocks: [block, other] } : { about, block };
        const answer = brute.answer(question);
        const verdict = judge(edges, question, answer);
        if (!verdict) return;
        expect(verdict.outcome).toBe('right');
        for (const node of brute.nodes) {
          const picks = answer.includes(node) ? answer.filter((each) => each !== node) : [...answer, node];
          const found = judge(edges, question, picks);
          if (!found && picks.length === 0) continue;
          expect(found?.outcome).toBe('wrong');
          const example = numbered(found!.counterExample!);
          expect(example.culprit).toBe(node);
          expect(example.paths.every(brute.isPath)).toBe(true);
          expect(brute.refutes(question, picks, example), found!.text).toBe(true);
          refuted++;
        }
      });
      fc.assert(property, { seed: 1, numRuns: 400 });
      expect(refuted).toBeGreaterThan(300);
    },
  );

  test('reducibility comes with its proof', () => {
    const seen = new Set<boolean>();
    const property = fc.property(graphs, (edges) => {
      const brute = new BruteForce(edges);
      const isReducible = brute.isReducible();
      seen.add(isReducible);
      const [yes, no] = ['yes', 'no'].map((pick) => judge(edges, { about: 'reducible' }, [pick])!);
      expect([yes.outcome, no.outcome]).toEqual(isReducible ? ['right', 'wrong'] : ['wrong', 'right']);
      const { paths } = numbered((isReducible ? no : yes).counterExample!);
      expect(paths.every(brute.isPath)).toBe(true);
      if (isReducible) {
        expect(paths.every(([from, to]) => brute.dominates(to, from))).toBe(true);
        const rest = new BruteForce(
          edges.map((targets, from) => targets.filter((to) => !paths.some((edge) => edge.join() === `${from},${to}`))),
        );
        expect(rest.nodes.every((node) => rest.between(node, node).length === 1)).toBe(true);
        return;
      }
      const [cycle, ...ways] = paths;
      expect(cycle.at(-1)).toBe(cycle[0]);
      for (const way of ways) expect([way[0], way.filter((node) => cycle.includes(node))]).toEqual([0, [way.at(-1)]]);
      expect(new Set(ways.map((way) => way.at(-1))).size).toBe(2);
    });
    fc.assert(property, { seed: 1, numRuns: 600 });
    expect(seen.size).toBe(2);
  });
});

describe('practice', () => {
  test('a seed keeps its graph', () => {
    expect(practice(1)).toMatchInlineSnapshot(`
      {
        "questions": [
          {
            "about": "dominators",
            "block": "G",
          },
          {
            "about": "immediate-dominator",
            "block": "G",
          },
          {
            "about": "frontier",
            "block": "C",
          },
          {
            "about": "phis",
            "blocks": [
              "C",
            ],
          },
          {
            "about": "loop",
            "block": "B",
          },
          {
            "about": "reducible",
          },
          {
            "about": "reconvergence",
            "block": "C",
          },
        ],
        "source": "A -> B
      B -> C, D
      C -> E, B
      D -> F, C
      E -> G
      F -> G, H
      G -> H, C
      H -> I, F
      ",
      }
    `);
  });

  test('every question can be answered on the graph that the front end reads', async () => {
    for (let seed = 0; seed < 12; seed++) {
      const { source: text, questions } = practice(seed);
      const numberOf = (name: string) => String(name.charCodeAt(0) - 65);
      const edges = text
        .split('\n')
        .map((line) => Array.from(line.slice(1).matchAll(/[A-Z]/g), ([name]) => Number(numberOf(name))));
      const brute = new BruteForce(edges);
      const setting = {
        source: { text },
        target: 'none',
        waveSize: null,
        pipeline: '',
        step: null,
        function: null,
        launch: null,
      };
      for (const question of questions) {
        const inNumbers = JSON.parse(JSON.stringify(question).replace(/[A-Z]/g, numberOf));
        const picks =
          question.about === 'reducible'
            ? [brute.isReducible() ? 'yes' : 'no']
            : brute.answer(inNumbers).map((node) => String.fromCharCode(65 + node));
        expect(picks).not.toEqual([]);
        const found = await assess({ exercise: { kind: 'pick', question }, setting, source: { text }, picks });
        expect(found.outcome, found.text).toBe('right');
      }
    }
  });
});

import { describe, expect, it } from 'vitest';
import { graphOfEdgeList, parseEdgeList, spellName } from '../../compiler/frontend/sketch/edge-list.ts';
import { Random } from '../../compiler/support/random.ts';
import { isUnavailable, type GraphEdit } from '../../protocol/index.ts';
import { editGraph } from './edit-graph.ts';
import { languageOf } from './index.ts';

const TEXT = '# a diamond\na  ->  b, c # splits\nb -> d\nc -> d // joins\n';

function modelOf(text: string) {
  const list = parseEdgeList(text);
  expect(list.diagnostics, text).toEqual([]);
  const { nodes } = graphOfEdgeList(list);
  const blocks = nodes.map(({ name, successors, divergentAt }) => {
    const to = successors.map((each) => each.name);
    return [name, { to, divergent: divergentAt !== undefined && to.length > 1 }] as const;
  });
  return { entry: nodes[0].name, blocks: new Map(blocks.map(([name, block]) => [name, { ...block }])) };
}

/** Makes a random change to the model, and says what it was. */
function change(model: ReturnType<typeof modelOf>, random: Random, fresh: string): GraphEdit {
  const { blocks } = model;
  const [name, block] = random.pick([...blocks]);
  const [other, kind, at] = [random.pick([...blocks.keys()]), random.below(7), random.below(block.to.length || 1)];
  if (kind < 2 && block.to.length > 0) {
    const to = block.to[at];
    const nth = block.to.slice(0, at).filter((each) => each === to).length;
    block.to.splice(at, 1, ...(kind ? [other] : []));
    block.divergent &&= block.to.length > 1;
    return { kind: 'move-edge', from: name, to, nth, newTarget: kind ? other : undefined };
  }
  if (kind === 2 && block.to.length > 1) return { kind: 'mark', name, divergent: (block.divergent = !block.divergent) };
  if (kind === 3 && blocks.size > 1) {
    blocks.delete(name);
    if (model.entry === name) model.entry = block.to.find((each) => each !== name) ?? [...blocks.keys()][0];
    for (const each of blocks.values()) {
      each.to = each.to.filter((to) => to !== name);
      each.divergent &&= each.to.length > 1;
    }
    return { kind: 'delete-block', name };
  }
  if (kind === 4) {
    blocks.delete(name);
    blocks.set(fresh, block);
    if (model.entry === name) model.entry = fresh;
    for (const each of blocks.values()) each.to = each.to.map((to) => (to === name ? fresh : to));
    return { kind: 'rename', name, newName: fresh };
  }
  if (kind === 5) {
    blocks.set(fresh, { to: [], divergent: false });
    return { kind: 'add-block', name: fresh };
  }
  block.to.push(other);
  return { kind: 'add-edge', from: name, to: other };
}

describe('editing the graph of an edge list', () => {
  it.each<[GraphEdit, string, string]>([
    [{ kind: 'add-edge', from: 'a', to: 'x y' }, 'b, c #', 'b, c, "x y" #'],
    [{ kind: 'add-edge', from: 'd', to: 'a' }, 'joins\n', 'joins\nd -> a\n'],
    [{ kind: 'mark', name: 'a', divergent: true }, 'b, c #', 'b, c [divergent] #'],
    [{ kind: 'move-edge', from: 'b', to: 'd', nth: 0 }, 'b -> d\n', ''],
    [{ kind: 'move-edge', from: 'c', to: 'd', nth: 0, newTarget: 'b' }, 'c -> d', 'c -> b'],
    [{ kind: 'delete-block', name: 'c' }, ', c # splits\nb -> d\nc -> d ', ' # splits\nb -> d\n'],
  ])('changes no more than it must for %j', (edit, before, after) => {
    expect(editGraph(TEXT, edit)).toMatchObject({ text: TEXT.replace(before, after) });
  });

  it.each([
    ['a -> b, d', 'c'],
    ['A -> B', 'C'],
    ['entry -> B1, B7', 'B8'],
    ['1 -> 2', '3'],
  ])('names a new block after those of %s', (text, subject) => {
    expect(editGraph(text, { kind: 'add-block' })).toMatchObject({ subject });
  });

  it('refuses a name that is taken, and a text with errors', () => {
    expect(editGraph(TEXT, { kind: 'rename', name: 'a', newName: 'b' })).toHaveProperty('unavailable');
    expect(editGraph('a -> b c', { kind: 'add-block', name: 'x' })).toHaveProperty('unavailable');
  });

  it('gives the text of the edited graph, with every comment', () => {
    for (let seed = 1; seed <= 60; seed++) {
      const random = new Random(seed);
      let text = `# one\n  a, b -> c -> d, e [divergent] # two\nlone\nc→a;e -> e, a; d -> ${spellName('"#')} // three\r\ne [divergent]`;
      for (let round = 0; round < 25; round++) {
        const model = modelOf(text);
        const edit = change(model, random, round % 2 ? `n${round}` : `n; ${round}`);
        const edited = editGraph(text, edit);
        const story = `${JSON.stringify(edit)} on\n${text}`;
        if (isUnavailable(edited)) throw new Error(`${edited.unavailable} ${story}`);
        text = edited.text;
        expect(modelOf(text), story).toEqual(model);
        expect(text, story).toMatch(/# one[^]*# two[^]*\/\/ three/);
        expect(languageOf({ text }), story).toBe('edges');
      }
    }
  });
});

/** mem2reg, and the part of sroa that it shares: the placing of phis, and then renaming. */
import { freshDominatorTree } from '../../../compiler/analysis/dominators.ts';
import { dominanceFrontiers } from '../../../compiler/graph/frontiers.ts';
import type { Block } from '../../../compiler/ir/block.ts';
import type { Value } from '../../../compiler/ir/value.ts';
import { promotionProbe, type PromotionEvent, type Slot } from '../../../compiler/passes/scalar/promote.ts';
import type { Table } from '../story.ts';
import { agreeing } from '../words.ts';
import type { Scene } from './scene.ts';

interface Placing {
  storing: readonly Block[];
  live: readonly Block[] | undefined;
  /** Where its phis will go, and those that are there so far. */
  joins: readonly Block[];
  readonly placed: Block[];
}

type EventOf<Kind> = Extract<PromotionEvent, { kind: Kind }>;

export function tellPromotion(scene: Scene): void {
  const { story, run } = scene;
  story.showsCode = 'always';
  story.say(
    'The pass turns variables, which live in stack slots, into SSA values: first it places phis, and then it renames.',
  );
  let teller: PromotionTeller | undefined;
  promotionProbe.watch((event) => {
    if (event.kind === 'start') teller = new PromotionTeller(scene, event.slots);
    teller?.hear(event);
  }, run);
  story.end(
    teller
      ? 'Promotion is done: each load of these variables has become the one value that reaches it.'
      : 'No stack slot here is only loaded and stored whole, so there is nothing to promote.',
  );
}

class PromotionTeller {
  private readonly scene: Scene;
  private readonly placings: Map<Slot, Placing>;
  private readonly frontiers: Map<Block, Block[]>;
  private renaming: EventOf<'renaming'> | undefined;
  private visiting: Block | undefined;
  private readonly visited = new Set<Block>();
  private stackDepth = 0;

  constructor(scene: Scene, slots: readonly Slot[]) {
    this.scene = scene;
    this.placings = new Map(slots.map((slot) => [slot, { storing: [], live: undefined, joins: [], placed: [] }]));
    const { graph, nodes } = freshDominatorTree(scene.fn);
    const frontiers = dominanceFrontiers(graph.cfg, nodes);
    this.frontiers = new Map(
      graph.blocks.map((block, node) => [block, frontiers[node].map((join) => graph.blocks[join])]),
    );
    scene.story.state = () => ({
      tables: this.renaming ? [this.stacks(this.renaming)] : this.placingTables(),
      tags: [...this.visited].map((block) => [block, 'visited']),
    });
  }

  hear(event: PromotionEvent): void {
    const { story, names } = this.scene;
    const { of, all } = names;
    switch (event.kind) {
      case 'start':
        return story.say(
          `${all(event.slots)} ${agreeing(event.slots.length, 'is', 'are')} only ever loaded and stored whole, so no other code can see ${agreeing(event.slots.length, 'it', 'them')} change.`,
          { lines: event.slots },
        );
      case 'slot':
        this.placingOf(event.slot).storing = this.inLayout(event.storing);
        return;
      case 'one-store':
        return story.say(
          `${of(event.slot)} is stored only in ${of(event.block)}, which comes before every load on every path, so it needs no phi.`,
          {
            current: [event.block],
            lines: event.slot.users(),
          },
        );
      case 'live':
        return this.tellLive(event);
      case 'frontier':
        return this.tellPruned(event);
      case 'phi':
        return this.tellPhi(event);
      case 'renaming':
        this.renaming = event;
        return story.say(
          'Renaming now walks the graph depth first, with a stack for each variable whose top is its current value.',
        );
      case 'edge':
        return this.tellEdge(event);
      case 'incoming':
        return story.say(
          `On the edge from ${of(event.from)}, the current value of ${of(event.slot)} is ${of(event.value)}, so the phi ${of(event.phi)} gets that operand.`,
          { current: [event.phi.block], edges: [[event.from, event.phi.block]], lines: [event.phi] },
        );
      case 'rewrote':
        return this.tellRewrite(event);
      case 'erased':
        this.visited.clear();
        this.renaming = undefined;
        return story.say('Every block has been visited, and nothing uses the stack slots any more, so they go.');
      case 'redundant':
        return story.say(`The phi ${of(event.phi)} can only ever be ${of(event.value)}, so that value replaces it.`, {
          lines: [event.phi],
        });
    }
  }

  private tellLive({ slot, live }: EventOf<'live'>): void {
    const { story, names } = this.scene;
    const placing = this.placingOf(slot);
    placing.live = this.inLayout(live);
    const stored = placing.storing.length > 0 ? `is stored in ${names.all(placing.storing)}` : 'is never stored';
    const read =
      live.size > 0
        ? `and is live into ${names.all(placing.live)}, where an earlier value may still be read`
        : 'and no block reads a value from another block, so it needs no phi';
    story.say(`${names.of(slot)} ${stored}, ${read}.`, {
      current: placing.storing,
      consulted: live,
      lines: slot.users(),
    });
  }

  private tellPruned({ slot, joins }: EventOf<'frontier'>): void {
    const { story, names } = this.scene;
    const placing = this.placingOf(slot);
    placing.joins = joins;
    const frontier = new Set([...placing.storing, ...joins].flatMap((block) => this.frontiers.get(block) ?? []));
    const direct = new Set(placing.storing.flatMap((block) => this.frontiers.get(block) ?? []));
    const [first, later] = [true, false].map((isDirect) => joins.filter((block) => direct.has(block) === isDirect));
    if (later.length > 0) {
      story.say(
        `The frontiers of the blocks that store ${names.of(slot)} call for a phi in ${names.all(first)}, and since a phi assigns it too, following frontiers on from there adds ${names.all(later)}.`,
        { current: later, consulted: first },
      );
    }
    const dead = [...frontier].filter((block) => !joins.includes(block));
    if (dead.length > 0) {
      story.say(
        `Values of ${names.of(slot)} meet in ${names.all(dead)}, but it is not live there, so a phi there would be useless.`,
        {
          current: dead,
        },
      );
    } else if (joins.length === 0) {
      story.say(
        `No block that stores ${names.of(slot)} has a dominance frontier, so no two of its values meet and it needs no phi.`,
        {
          current: placing.storing,
        },
      );
    }
  }

  private tellPhi({ slot, phi }: EventOf<'phi'>): void {
    const { story, names } = this.scene;
    const { of } = names;
    const { storing, joins, placed } = this.placingOf(slot);
    const { block } = phi;
    const leadsHere = (source: Block): boolean => this.frontiers.get(source)?.includes(block) ?? false;
    const source =
      storing.find(leadsHere) ?? [...placed, ...joins].find((join) => join !== block && leadsHere(join)) ?? block;
    placed.push(block);
    let why = `which ${placed.includes(source) ? 'has' : 'will also get'} a phi that assigns ${of(slot)}`;
    if (storing.includes(source)) why = `which stores ${of(slot)}`;
    story.say(
      `${of(block)} is in the dominance frontier of ${of(source)}, ${why}, so it gets the phi ${of(phi)}, with no operands yet.`,
      {
        current: [block],
        consulted: [source],
        lines: [phi],
      },
    );
  }

  private tellEdge({ from, to, isFirst }: EventOf<'edge'>): void {
    const { story, names } = this.scene;
    const { of } = names;
    const depth = this.renaming?.log.length ?? 0;
    const pops = depth < this.stackDepth ? ', popping the values that were pushed since,' : '';
    const goesBack = from !== this.visiting;
    this.stackDepth = depth;
    this.visiting = isFirst ? to : from;
    this.visited.add(to);
    if (!from) return story.say(`The walk starts at ${of(to)}, where no variable has a value yet.`, { current: [to] });
    const start = goesBack
      ? `The walk backs up to ${of(from)}${pops} and follows its edge`
      : `The walk follows the edge from ${of(from)}`;
    const end = isFirst ? '' : ', which it has visited, so only phis there have anything to learn';
    story.say(`${start} to ${of(to)}${end}.`, { current: [to], consulted: [from], edges: [[from, to]] });
  }

  private tellRewrite({ slot, inst, value }: EventOf<'rewrote'>): void {
    const { story, names } = this.scene;
    const { of } = names;
    this.stackDepth = this.renaming?.log.length ?? 0;
    const hasValue = this.renaming?.log.some(([assigned]) => assigned === slot);
    let sentence = `The store gives ${of(slot)} the value ${of(value)}, so that is pushed on its stack and the store goes.`;
    if (inst.opcode === 'phi')
      sentence = `From here on ${of(slot)} is the phi ${of(inst)}, so that is pushed on its stack.`;
    if (inst.opcode === 'load') {
      sentence = hasValue
        ? `The load ${of(inst)} reads ${of(slot)}, whose stack has ${of(value)} on top, so that replaces it.`
        : `The load ${of(inst)} reads ${of(slot)} before anything is stored there, so ${of(value)} replaces it.`;
    }
    story.say(sentence, { current: this.visiting && [this.visiting], lines: [inst] });
  }

  private placingOf(slot: Slot): Placing {
    return this.placings.get(slot) as Placing;
  }

  private inLayout(blocks: ReadonlySet<Block>): Block[] {
    return [...this.scene.fn.blocks].filter((block) => blocks.has(block));
  }

  private placingTables(): Table[] {
    const { plain, set } = this.scene.names;
    const setOrBlank = (blocks: readonly Block[] = []): string => (blocks.length > 0 ? set(blocks) : '');
    return [
      {
        title: 'Variables',
        columns: ['Variable', 'Stored in', 'Live into', 'Phis in'],
        rows: [...this.placings].map(([slot, { storing, live, placed }]) => [
          plain(slot),
          ...[storing, live, placed].map(setOrBlank),
        ]),
      },
      {
        title: 'Dominance frontiers',
        columns: ['Block', 'Frontier'],
        rows: [...this.frontiers].map(([block, frontier]) => [plain(block), set(frontier)]),
      },
    ];
  }

  /** The pass keeps one log for all the stacks. A slot's first entry there is the undef that it started with. */
  private stacks({ current, log }: EventOf<'renaming'>): Table {
    const { plain } = this.scene.names;
    const stacks = new Map([...this.placings.keys()].map((slot): [Slot, Value[]] => [slot, []]));
    for (const [slot, value] of [...log, ...current]) stacks.get(slot)?.push(value);
    return {
      title: 'Stacks',
      columns: ['Variable', 'Values, with the top last'],
      rows: [...stacks].map(([slot, values]) => [plain(slot), values.slice(1).map(plain).join(', ') || 'empty']),
    };
  }
}

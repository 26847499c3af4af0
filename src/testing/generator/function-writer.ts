/** Writes the text of a function from assignments to variables, placing the phis that make it SSA. */
import { defined } from '../../compiler/support/assert.ts';

export interface Variable {
  readonly type: string;
}

export interface DraftBlock {
  readonly label: string;
  readonly lines: string[];
  /** One for each edge, so twin edges appear twice. */
  readonly predecessors: DraftBlock[];
  /** Each variable's value at the point written so far. */
  readonly values: Map<Variable, string>;
}

interface DraftPhi {
  readonly name: string;
  readonly variable: Variable;
  readonly block: DraftBlock;
  incoming: string[];
}

export class FunctionWriter {
  readonly blocks: DraftBlock[] = [];
  private readonly phis: DraftPhi[] = [];
  private readonly replacements = new Map<string, string>();
  private names = 0;

  constructor() {
    this.enter(this.newBlock('entry'));
  }

  private get current(): DraftBlock {
    return defined(this.blocks.at(-1), 'the current block');
  }

  newBlock(role: string): DraftBlock {
    return { label: `${role}${this.names++}`, lines: [], predecessors: [], values: new Map() };
  }

  /** Places a block after the last one, which must have its terminator. */
  enter(block: DraftBlock): void {
    this.blocks.push(block);
  }

  /** Writes an instruction with a result, and returns the result's name. */
  value(instruction: string): string {
    const name = `%v${this.names++}`;
    this.effect(`${name} = ${instruction}`);
    return name;
  }

  effect(instruction: string): void {
    this.current.lines.push(instruction);
  }

  terminate(instruction: string, successors: readonly DraftBlock[]): void {
    this.effect(instruction);
    for (const successor of successors) successor.predecessors.push(this.current);
  }

  jump(target: DraftBlock): void {
    this.terminate(`br label %${target.label}`, [target]);
  }

  /** Ends the current block with a jump to `block`, and goes on there. */
  fallInto(block: DraftBlock): void {
    this.jump(block);
    this.enter(block);
  }

  branch(condition: string, whenTrue: DraftBlock, whenFalse: DraftBlock): void {
    this.terminate(`br i1 ${condition}, label %${whenTrue.label}, label %${whenFalse.label}`, [whenTrue, whenFalse]);
  }

  assign(variable: Variable, value: string): void {
    this.current.values.set(variable, value);
  }

  /** Gives a variable the value that it has until it is first assigned. */
  initialise(variable: Variable, value: string): void {
    this.blocks[0].values.set(variable, value);
  }

  read(variable: Variable, block: DraftBlock = this.current): string {
    const known = block.values.get(variable);
    if (known !== undefined) return known;
    const name = `%p${this.names++}`;
    this.phis.push({ name, variable, block, incoming: [] });
    block.values.set(variable, name);
    return name;
  }

  /** The text between the function's braces. */
  finish(): string {
    // Reading a predecessor's value may add phis, which this loop then reaches.
    for (const phi of this.phis) phi.incoming = phi.block.predecessors.map((from) => this.read(phi.variable, from));
    const phisByBlock = new Map<DraftBlock, string[]>(this.blocks.map((block) => [block, []]));
    for (const { name, variable, block, incoming } of this.necessaryPhis()) {
      const entries = incoming.map((value, edge) => `[ ${value}, %${block.predecessors[edge].label} ]`);
      phisByBlock.get(block)?.push(`${name} = phi ${variable.type} ${entries.join(', ')}`);
    }
    return [...phisByBlock]
      .map(([block, phis]) => [`${block.label}:`, ...phis, ...block.lines].join('\n  '))
      .join('\n')
      .replaceAll(/%p\d+/g, (name) => this.resolve(name));
  }

  /** Replaces each phi of just one value, so that values are also read far from where they are made. */
  private necessaryPhis(): DraftPhi[] {
    let remaining = this.phis;
    for (let before = Infinity; remaining.length < before;) {
      before = remaining.length;
      remaining = remaining.filter(({ name, incoming }) => {
        const values = new Set(incoming.map((value) => this.resolve(value)));
        values.delete(name);
        if (values.size <= 1) this.replacements.set(name, [...values].at(0) ?? 'poison');
        return values.size > 1;
      });
    }
    return remaining;
  }

  private resolve(name: string): string {
    let value = name;
    for (let next = this.replacements.get(value); next !== undefined; next = this.replacements.get(value)) value = next;
    return value;
  }
}

// What an entry point reaches, and what must be known of ids before the code that uses them is lowered.

import type { SpirvInstruction } from '../instruction.ts';
import type { SpirvBlock, SpirvFunction, SpirvModule } from '../module.ts';

/** The result of each stands for its first operand, or for a part of it. */
const PASSES_ON = new Set(['Load', 'CopyObject', 'AccessChain', 'InBoundsAccessChain', 'Image', 'ImageTexelPointer']);

export function isWaveOperation({ op }: SpirvInstruction): boolean {
  return /^(GroupNonUniform|Subgroup)/.test(op);
}

/** The labels that a block may branch to. */
export function targetsOf({ body }: SpirvBlock): string[] {
  const { op, operands } = body[body.length - 1];
  const ids = operands.map(({ text }) => text).filter((text) => text.startsWith('%'));
  return op === 'Branch' ? ids : op === 'BranchConditional' || op === 'Switch' ? ids.slice(1) : [];
}

function reachableBlocks({ head, blocks }: SpirvFunction): SpirvBlock[] {
  if (blocks.length === 0) head.refuse(`${head.id} has no body`);
  const byLabel = new Map(blocks.map((block) => [block.label.id, block]));
  const reached = new Set([blocks[0]]);
  for (const block of reached) for (const label of targetsOf(block)) reached.add(byLabel.get(label) ?? block);
  return blocks.filter((block) => reached.has(block));
}

export class Usage {
  /** With only their reachable blocks. The entry point is first. */
  readonly functions = new Map<string, SpirvFunction>();
  /** The ids that their code mentions. */
  readonly mentioned = new Set<string>();
  /** Indices and pointers that lead to a descriptor which may differ between lanes. */
  readonly nonUniform = new Set<string>();
  /** The variables and parameters that hold samplers which something compares through. */
  readonly comparing: ReadonlySet<string>;
  /** These two hold functions that do so themselves, or call one that does. */
  readonly killing: ReadonlySet<string>;
  readonly usingWaves: ReadonlySet<string>;
  private readonly code: readonly SpirvInstruction[];
  private readonly callers = new Map<string, string[]>();

  constructor(source: SpirvModule, entry: SpirvInstruction) {
    const reach = (user: SpirvInstruction, index: number): void => {
      const id = user.idAt(index);
      const fn =
        source.functions.get(id.text) ?? user.refuse(`the module has no function ${id.text}; is it cut short?`, id);
      if (!this.functions.has(id.text)) this.functions.set(id.text, { ...fn, blocks: reachableBlocks(fn) });
    };
    reach(entry, 1);
    for (const [id, fn] of this.functions) {
      for (const call of codeOf(fn).filter(({ op }) => op === 'FunctionCall')) {
        reach(call, 0);
        link(this.callers, call.idAt(0).text, id);
      }
    }
    this.code = [...this.functions.values()].flatMap(codeOf).filter((inst) => !source.isNonSemantic(inst));
    for (const { operands } of this.code) for (const { text } of operands) this.mentioned.add(text);
    for (const inst of this.code.toReversed()) this.markNonUniform(source, inst);
    this.comparing = this.comparingSamplers();
    this.killing = this.functionsWith(({ op }) => op === 'Kill' || op === 'TerminateInvocation');
    this.usingWaves = this.functionsWith(isWaveOperation);
  }

  /** The members of a struct variable that the code may reach. Undefined if it uses the whole. */
  membersUsed(variable: string, indexOf: (chain: SpirvInstruction) => number): ReadonlySet<number> | undefined {
    const users = this.code.filter(({ operands }) => operands.some(({ text }) => text === variable));
    const isChain = ({ op, operands }: SpirvInstruction): boolean => op.endsWith('AccessChain') && operands.length > 1;
    return users.every(isChain) ? new Set(users.map(indexOf)) : undefined;
  }

  /** Vulkan wants the mark on what is accessed, and it is the index that needs it. */
  private markNonUniform(source: SpirvModule, { id, op, operands }: SpirvInstruction): void {
    if (source.decoration('NonUniform', id)) this.nonUniform.add(id);
    if (!this.nonUniform.has(id)) return;
    const sources = op === 'SampledImage' ? operands : PASSES_ON.has(op) ? operands.slice(0, 1) : [];
    for (const { text } of sources) this.nonUniform.add(text);
  }

  /** SPIR-V has one type of sampler, and Direct3D two. */
  private comparingSamplers(): Set<string> {
    const same = new Map<string, string[]>();
    const join = (a: string | undefined, b: string | undefined): void => {
      if (a === undefined || b === undefined) return;
      link(same, a, b);
      link(same, b, a);
    };
    const compared: string[] = [];
    for (const { id, op, operands } of this.code) {
      const [first, ...rest] = operands.map(({ text }) => text);
      if (op.includes('Dref')) compared.push(first);
      else if (op === 'SampledImage') join(id, rest.at(0));
      else if (op === 'Store') join(first, rest.at(0));
      else if (PASSES_ON.has(op) && op !== 'Image') join(id, first);
      else if (op === 'FunctionCall')
        for (const [at, parameter] of this.functions.get(first)?.parameters.entries() ?? [])
          join(parameter.id, rest.at(at));
    }
    return closure(compared, same);
  }

  private functionsWith(test: (inst: SpirvInstruction) => boolean): Set<string> {
    const direct = [...this.functions].filter(([, fn]) => codeOf(fn).some(test)).map(([id]) => id);
    return closure(direct, this.callers);
  }
}

export function codeOf({ blocks }: SpirvFunction): SpirvInstruction[] {
  return blocks.flatMap(({ body }) => body);
}

function link(edges: Map<string, string[]>, from: string, to: string): void {
  if (!edges.get(from)?.push(to)) edges.set(from, [to]);
}

function closure(start: readonly string[], edges: ReadonlyMap<string, readonly string[]>): Set<string> {
  const reached = new Set(start);
  for (const id of reached) for (const next of edges.get(id) ?? []) reached.add(next);
  return reached;
}

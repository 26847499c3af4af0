// A module's instructions, sorted into its sections and indexed by id.

import { InputError } from '../../support/diagnostics.ts';
import type { Stage } from '../tree/program.ts';
import { checkCapability } from './capabilities.ts';
import { SpirvInstruction, type Token } from './instruction.ts';
import { refuseUnknown } from './parse.ts';

export interface SpirvBlock {
  readonly label: SpirvInstruction;
  /** The last is its terminator. */
  readonly body: SpirvInstruction[];
}

export interface SpirvFunction {
  readonly head: SpirvInstruction;
  readonly parameters: SpirvInstruction[];
  readonly blocks: SpirvBlock[];
}

export interface SpirvEntry {
  readonly name: string;
  /** Undefined for a stage that we do not compile. */
  readonly stage: Stage | undefined;
  readonly declaration: SpirvInstruction;
}

const STAGES = new Map<string, Stage>([
  ['Vertex', 'vertex'],
  ['Fragment', 'pixel'],
  ['GLCompute', 'compute'],
]);

const TERMINATORS = new Set(
  'Branch BranchConditional Switch Kill TerminateInvocation Return ReturnValue Unreachable'.split(' '),
);

/** These say nothing that changes the code. */
const REMARKS = new Set('Nop Extension SourceExtension ModuleProcessed DecorationGroup'.split(' '));

export function entryPointsOf(instructions: readonly SpirvInstruction[]): SpirvEntry[] {
  return instructions
    .filter(({ op }) => op === 'EntryPoint')
    .map((declaration) => ({ name: declaration.string(2), stage: STAGES.get(declaration.word(0)), declaration }));
}

export class SpirvModule {
  /** Types, constants, variables and debug information, in order. */
  readonly globals: SpirvInstruction[] = [];
  readonly functions = new Map<string, SpirvFunction>();
  readonly executionModes: SpirvInstruction[] = [];
  /** Under it, each access says whether it is coherent, and no variable does. */
  readonly hasVulkanMemoryModel: boolean;
  private readonly definitions = new Map<string, SpirvInstruction>();
  /** These two go by an id, or by a struct's id and a member's index. */
  private readonly names = new Map<string, string>();
  private readonly decorations = new Map<string, SpirvInstruction[]>();

  /** Throws an `InputError` if it needs a capability that we lack, or its instructions are out of place. */
  constructor(instructions: readonly SpirvInstruction[]) {
    for (const inst of instructions) if (inst.op === 'Capability') checkCapability(inst);
    this.hasVulkanMemoryModel = instructions.some((inst) => inst.op === 'MemoryModel' && inst.word(1) === 'Vulkan');
    let open: SpirvFunction | undefined;
    for (const inst of instructions) {
      if (inst.op === '') refuseUnknown(inst);
      if (this.definitions.has(inst.id)) inst.refuse(`${inst.id} is defined twice`, inst.result);
      if (inst.result) this.definitions.set(inst.id, inst);
      if (open) open = addToFunction(open, inst);
      else if (inst.op === 'Function') this.functions.set(inst.id, (open = { head: inst, parameters: [], blocks: [] }));
      else if (!REMARKS.has(inst.op)) this.addGlobal(inst);
    }
    const problem = open ? `it ends inside the function ${open.head.id}` : 'it ends before its first function';
    if (open || this.functions.size === 0)
      throw new InputError(`this module is cut short: ${problem}`, instructions.at(-1)?.span);
  }

  definition(user: SpirvInstruction, id: Token): SpirvInstruction {
    return this.definitions.get(id.text) ?? user.refuse(`${id.text} is never defined`, id);
  }

  /** What OpName says, or else what the text calls it. Empty for a mere number. */
  nameOf(id: string, member?: number): string {
    const name = this.names.get(keyOf(id, member))?.split('(')[0];
    return name || (member === undefined && !/^%\d+$/.test(id) ? id.slice(1) : '');
  }

  /** As an instruction whose operands are the decoration's own. */
  decoration(name: string, id: string, member?: number): SpirvInstruction | undefined {
    return this.decorations.get(keyOf(id, member))?.find(({ op }) => op === name);
  }

  /** The name of the set that an extended instruction is from. */
  setOf(inst: SpirvInstruction): string {
    const set = this.definition(inst, inst.idAt(0));
    return set.op === 'ExtInstImport' ? set.string(0) : inst.refuse(`${set.id} is no OpExtInstImport`, inst.idAt(0));
  }

  /** Whether it is debug information or the like, which may be ignored. */
  isNonSemantic(inst: SpirvInstruction): boolean {
    return (
      inst.op.startsWith('ExtInst') &&
      inst.resultType !== undefined &&
      /^NonSemantic\.|DebugInfo/.test(this.setOf(inst))
    );
  }

  private addGlobal(inst: SpirvInstruction): void {
    const { op } = inst;
    if (op === 'Name') this.names.set(inst.idAt(0).text, inst.string(1));
    else if (op === 'MemberName') this.names.set(keyOf(inst.idAt(0).text, inst.number(1)), inst.string(2));
    else if (op.startsWith('Decorate')) this.decorate(inst.idAt(0).text, [decorationOf(inst, 1)]);
    else if (op.startsWith('MemberDecorate'))
      this.decorate(keyOf(inst.idAt(0).text, inst.number(1)), [decorationOf(inst, 2)]);
    else if (op === 'GroupDecorate' || op === 'GroupMemberDecorate') this.decorateAsGroup(inst);
    else if (op.startsWith('ExecutionMode')) this.executionModes.push(inst);
    else if (!['Capability', 'EntryPoint', 'MemoryModel', 'ExtInstImport'].includes(op)) this.globals.push(inst);
  }

  private decorateAsGroup(inst: SpirvInstruction): void {
    const group = this.decorations.get(inst.idAt(0).text) ?? [];
    const hasMembers = inst.op === 'GroupMemberDecorate';
    for (let at = 1; at < inst.operands.length; at += hasMembers ? 2 : 1)
      this.decorate(keyOf(inst.idAt(at).text, hasMembers ? inst.number(at + 1) : undefined), group);
  }

  private decorate(key: string, added: readonly SpirvInstruction[]): void {
    const known = this.decorations.get(key) ?? [];
    this.decorations.set(key, [...known, ...added.filter(({ op }) => !known.some((each) => each.op === op))]);
  }
}

function keyOf(id: string, member: number | undefined): string {
  return member === undefined ? id : `${id} ${member}`;
}

function decorationOf(inst: SpirvInstruction, at: number): SpirvInstruction {
  return new SpirvInstruction(inst.word(at), inst.token(at), undefined, undefined, inst.operands.slice(at + 1));
}

/** Undefined once the function has ended. */
function addToFunction(fn: SpirvFunction, inst: SpirvInstruction): SpirvFunction | undefined {
  const block = fn.blocks.at(-1);
  const isInBlock = block !== undefined && !TERMINATORS.has(block.body.at(-1)?.op ?? '');
  if (inst.op === 'Label' || inst.op === 'FunctionEnd') {
    if (isInBlock) inst.refuse(`the block ${block.label.id} must end in a branch or a return`);
    if (inst.op === 'FunctionEnd') return undefined;
    fn.blocks.push({ label: inst, body: [] });
  } else if (isInBlock) {
    block.body.push(inst);
  } else if (inst.op === 'FunctionParameter' && !block) {
    fn.parameters.push(inst);
  } else if (!['Line', 'NoLine', 'ExtInst', 'Nop'].includes(inst.op)) {
    inst.refuse(`${inst.opcode.text} is in no block: an OpLabel must come first`);
  }
  return fn;
}

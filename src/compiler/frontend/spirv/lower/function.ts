// Lowers a function block by block. Each block of SPIR-V stays a block, and each instruction's code points to its line.

import type { Block } from '../../../ir/block.ts';
import { eraseUnreachableBlocks, mergeIntoPredecessor } from '../../../ir/cfg-edits.ts';
import { TRUE, undefConstant, zeroConstant } from '../../../ir/constants.ts';
import type { Func } from '../../../ir/function.ts';
import type { Instruction } from '../../../ir/instruction.ts';
import { makeLoopId } from '../../../ir/loop-metadata.ts';
import { tupleOf } from '../../../ir/metadata-fields.ts';
import { sourceOrigin } from '../../../ir/origin.ts';
import { addIncoming, type Phi } from '../../../ir/phi.ts';
import { I1, VOID } from '../../../ir/types.ts';
import type { Span } from '../../../support/diagnostics.ts';
import { Emitter } from '../../lower/emitter.ts';
import { addHint, opaqueTrue } from '../../lower/statements.ts';
import type { SpirvInstruction, Token } from '../instruction.ts';
import type { SpirvBlock, SpirvFunction } from '../module.ts';
import { literalOf } from './constants.ts';
import { handleTypes } from './image-types.ts';
import { discard, lowerInstruction } from './instructions.ts';
import { loopsOf, type Loop } from './loops.ts';
import { store } from './memory.ts';
import type { Operand } from './operands.ts';
import type { Program } from './program.ts';
import { argumentsFor, parameterOf } from './signatures.ts';
import { Site } from './site.ts';
import { codeOf } from './usage.ts';
import { nameVariable } from './variable-names.ts';

const WITHOUT_CODE = new Set(['Nop', 'Line', 'NoLine', 'LoopMerge', 'SelectionMerge']);

/** What the entry point does around its own code. `at` gives the site of a global instruction. */
export interface Frame {
  start(lower: (inst: SpirvInstruction, work: (site: Site) => void) => void): void;
  finish(at: (inst: SpirvInstruction) => Site): void;
}

export class FunctionLowering {
  private readonly program: Program;
  private readonly source: SpirvFunction;
  private readonly out: Emitter;
  private readonly operands = new Map<string, Operand>();
  private readonly blocks = new Map<string, Block>();
  /** The label that each block's code comes from. */
  private readonly labels = new Map<Block, string>();
  private readonly phis: { readonly phi: Phi; readonly site: Site }[] = [];
  /** By their headers, and by the blocks that follow them. */
  private readonly loops = new Map<string, Loop>();
  private readonly loopsBefore = new Map<string, Loop>();
  /** The edges that only hold a block in its loop. */
  private readonly falseLatches = new Set<Block>();
  /** Where the entry point sends its outputs. */
  private exit: Block | undefined;
  private sourceLine: Span | undefined;

  constructor(program: Program, source: SpirvFunction, fn: Func) {
    this.program = program;
    this.source = source;
    this.out = new Emitter(fn, program.irTypes, program.floatFlags);
    for (const loop of loopsOf(source.blocks, program.usage.usingWaves)) {
      this.loops.set(loop.header, loop);
      this.loopsBefore.set(loop.merge, loop);
    }
  }

  lower(frame?: Frame): void {
    const { out, source } = this;
    this.bindParameters();
    this.emitSpecialised();
    frame?.start((inst, work) => this.emit(inst, work));
    const last = codeOf(source).findLast(({ op }) => op === 'Return') ?? source.head;
    this.exit = frame && out.at(last.span, () => out.block('return'));
    for (const [index, { label }] of source.blocks.entries())
      if (index > 0)
        this.blocks.set(
          label.id,
          out.at(label.span, () => out.block(irName(label.id))),
        );
    for (const block of source.blocks) this.lowerBlock(block);
    for (const { phi, site } of this.phis) this.completePhi(phi, site);
    if (!frame || !this.exit) return;
    out.enter(this.exit);
    out.at(last.span, () => {
      frame.finish((inst) => this.site(inst));
      out.close(out.builder.ret());
    });
    eraseUnreachableBlocks(out.fn);
    if (this.exit.parent && this.exit.singlePredecessor()?.singleSuccessor()) mergeIntoPredecessor(this.exit);
  }

  private site(inst: SpirvInstruction): Site {
    return new Site(inst, this.out, this.program, (user, id) => this.find(user, id));
  }

  private find(user: SpirvInstruction, id: Token): Operand {
    const { program } = this;
    const found = this.operands.get(id.text) ?? program.globals.get(id.text) ?? program.constants.find(id.text);
    if (found) return found;
    return user.refuse(`${program.source.definition(user, id).id} is not a value that is known here`, id);
  }

  private bindParameters(): void {
    const args = [...this.out.fn.arguments];
    for (const inst of this.source.parameters) {
      const { types, from } = parameterOf(this.program, inst);
      const own = args.splice(0, types.length);
      for (const argument of own) {
        argument.setName(irName(inst.id));
        argument.origin = sourceOrigin(inst.span);
      }
      this.operands.set(inst.id, from(own));
    }
  }

  /** Each function computes those that it needs at its top. */
  private emitSpecialised(): void {
    const { constants } = this.program;
    const all = [...constants.specialised.values()];
    if (all.length === 0) return;
    const needed = new Set(codeOf(this.source).flatMap(({ operands }) => operands.map(({ text }) => text)));
    for (const { id, operands } of all.toReversed())
      if (needed.has(id)) for (const { text } of operands) needed.add(text);
    for (const inst of all) if (needed.has(inst.id)) this.emit(inst, (site) => constants.emit(site));
  }

  /** Gives what `work` emits the instruction's name, its place in the embedded source, and its precision. */
  private emit(inst: SpirvInstruction, work: (site: Site) => Operand | void): void {
    const { out, program, sourceLine } = this;
    const { block } = out.builder;
    const before = block.instructions.last;
    const operand = out.at(inst.span, () => work(this.site(inst)));
    if (operand) this.operands.set(inst.id, operand);
    const named = operand && argumentsFor(operand).at(0);
    const isPrecise = program.source.decoration('NoContraction', inst.id) !== undefined;
    for (let made = before ? before.next : block.instructions.first; made; made = made.next) {
      if (sourceLine) made.origin = { span: made.origin.span, step: 0, parents: [], inlinedAt: [sourceLine] };
      if (isPrecise) made.setFlags(0);
      if (made === named) made.setName(irName(inst.id));
    }
  }

  private lowerBlock({ label, body }: SpirvBlock): void {
    const { out, program } = this;
    const block = this.blocks.get(label.id);
    if (block) out.enter(block);
    for (const inst of body) {
      this.sourceLine = program.embedded.lineAfter(inst, this.sourceLine);
      if (WITHOUT_CODE.has(inst.op) || program.source.isNonSemantic(inst)) continue;
      this.labels.set(out.builder.block, label.id);
      if (inst === body.at(-1)) this.emit(inst, (site) => this.terminate(site, label.id, body));
      else this.emit(inst, (site) => this.lowerInBlock(site));
    }
  }

  private lowerInBlock(site: Site): Operand | undefined {
    const { op } = site.inst;
    if (op === 'Variable') return this.variable(site);
    if (op === 'FunctionCall') return this.call(site);
    if (op !== 'Phi') return lowerInstruction(site);
    const phi = site.out.builder.phi(site.irOf(site.type));
    this.phis.push({ phi, site });
    return { kind: 'data', type: site.type, value: phi };
  }

  private variable(site: Site): Operand {
    const { inst, out, program } = site;
    const type = site.type.kind === 'pointer' ? site.type.pointee : site.refuse("a variable's type is a pointer");
    const name = irName(inst.id);
    const handles = handleTypes(program.irTypes, type, program.usage.comparing.has(inst.id));
    if (handles.length > 0)
      return {
        kind: 'descriptor',
        type,
        slots: handles.map((stored) => ({ address: out.alloca(stored, name), stored })),
      };
    const pointer = { kind: 'memory', type, address: out.alloca(site.irOf(type), name) } as const;
    nameVariable(site, pointer.address, type);
    if (inst.operands.length > 1) store(site, pointer, site.value(1, type.ir));
    return pointer;
  }

  private call(site: Site): Operand | undefined {
    const { inst, out, program, type } = site;
    const { fn, source } = program.callee(inst);
    if (inst.operands.length !== source.parameters.length + 1)
      site.refuse(`${source.head.id} takes ${source.parameters.length} arguments`);
    const args = source.parameters.flatMap((parameter, at) => {
      const [{ types }, given] = [parameterOf(program, parameter), argumentsFor(site.operand(at + 1))];
      if (given.length !== types.length || given.some((value, index) => value.type !== types[index]))
        site.mismatch(at + 1, program.resultType(parameter).id);
      return given;
    });
    const value = out.builder.call(fn, args);
    if (value.type !== (type.ir ?? VOID)) inst.refuse(`${source.head.id} returns another type`, inst.resultType);
    if (program.usage.killing.has(source.head.id)) {
      const [killed, alive] = [out.block('killed'), out.block('alive')];
      out.branch(out.builder.load(I1, program.killedFlag()), killed, alive);
      out.enter(killed);
      this.leave();
      out.enter(alive);
    }
    return type.ir && { kind: 'data', type, value };
  }

  /** With no result that matters. */
  private leave(): void {
    const { out, exit } = this;
    const { result } = out.fn.functionType;
    if (exit) out.jump(exit);
    else out.close(out.builder.ret(result === VOID ? undefined : zeroConstant(result)));
  }

  private target(site: Site, index: number): Block {
    const { text } = site.inst.idAt(index);
    return this.blocks.get(text) ?? site.refuse(`${text} is no block that a branch can go to`, index);
  }

  private terminate(site: Site, label: string, body: readonly SpirvInstruction[]): void {
    const { inst, out } = site;
    const { result } = out.fn.functionType;
    if (inst.op === 'Unreachable') return void out.close(out.builder.unreachable());
    if (inst.op === 'ReturnValue' && result !== VOID) return void out.close(out.builder.ret(site.value(0, result)));
    if (inst.op.startsWith('Return')) {
      if (inst.op === 'ReturnValue' || result !== VOID) site.refuse('this does not return what the function does');
      return this.leave();
    }
    if (inst.op === 'Kill' || inst.op === 'TerminateInvocation') {
      // Direct3D's `discard` lets the lane run on as a helper. In Vulkan it ends here, in every caller too.
      discard(site);
      if (!this.exit) out.builder.store(TRUE, this.program.killedFlag());
      return this.leave();
    }
    const branch = out.close(this.branch(site, label));
    const [hint] = body.find(({ op }) => op === 'SelectionMerge')?.flags(1) ?? [];
    if (hint) addHint(branch, hint === 'Flatten' ? 'flatten' : 'branch');
    for (const { text } of inst.operands) this.markBackEdge(branch, this.loops.get(text), label);
  }

  private branch(site: Site, label: string): Instruction {
    const { inst, out } = site;
    if (inst.op === 'BranchConditional')
      return out.builder.condBr(site.value(0, I1), this.target(site, 1), this.target(site, 2));
    if (inst.op === 'Switch') {
      const selector = site.number(0, 'integer', 1);
      const cases = Array.from({ length: Math.ceil(inst.operands.length / 2) - 1 }, (_, at) => ({
        value: literalOf(site, 2 + 2 * at, selector.type),
        target: this.target(site, 3 + 2 * at),
      }));
      return out.builder.switch(
        selector,
        this.target(site, 1),
        cases.flatMap(({ value, target }) => (value.kind === 'int' ? { value, target } : [])),
      );
    }
    // A block that breaks is part of its loop, so only the lanes of one iteration meet there. An edge back says so.
    const loop = this.loopsBefore.get(inst.idAt(0).text);
    const header = loop?.hasWaveOperations && loop.blocks.has(label) ? this.blocks.get(loop.header) : undefined;
    if (!header) return out.builder.br(this.target(site, 0));
    this.falseLatches.add(out.builder.block);
    return out.builder.condBr(opaqueTrue(out), this.target(site, 0), header);
  }

  /** To Vulkan these are hints, so a loop that cannot be unrolled is no error. */
  private markBackEdge(branch: Instruction, loop: Loop | undefined, label: string): void {
    const wish = loop?.controls.includes('Unroll') ? 'enable' : loop?.controls.includes('DontUnroll') && 'disable';
    if (wish && loop?.blocks.has(label))
      branch.setAttachment('llvm.loop', makeLoopId([tupleOf([`llvm.loop.unroll.${wish}`])]));
  }

  private completePhi(phi: Phi, site: Site): void {
    const { operands } = site.inst;
    const positions = new Map(operands.flatMap(({ text }, at) => (at % 2 ? [[text, at - 1] as const] : [])));
    for (const from of phi.block.predecessors()) {
      const label = this.labels.get(from) ?? '';
      const at = positions.get(label);
      if (at === undefined && !this.falseLatches.has(from)) site.refuse(`this has no value for the edge from ${label}`);
      addIncoming(phi, at === undefined ? undefConstant(phi.type) : site.value(at, phi.type), from);
    }
  }
}

/** The IR keeps plain numbers for values without names. */
export function irName(id: string): string {
  return id.slice(1).replace(/^\d/, '_$&');
}

/**
 * Splits live ranges into pieces that meet in a slot. Loops that have room get theirs from split-loops.ts. Elsewhere
 * every definition is followed by a `spill`, and a piece that
 * starts with a use starts with a `reload`. A piece covers mentions that are close together under one EXEC. If it finds
 * no room either, it is split into temporaries that live for one instruction. A slot behaves exactly as the register
 * did, lane for lane, so this is sound under any EXEC. Constants are made again instead. The frame pass gives slots
 * their homes.
 */
import { defined } from '../../../support/assert.ts';
import type { Register } from '../isa/registers.ts';
import { rewriteInstructions, type MachineBuilder } from '../mir/builder.ts';
import type { MachineFunction } from '../mir/function.ts';
import type { MachineInstr } from '../mir/instruction.ts';
import {
  bankOf,
  concat,
  overlaps,
  sameRegisters,
  slice,
  tupleOf,
  withRegisters,
  type Operand,
  type Tuple,
} from '../mir/operand.ts';
import { sameBankSource } from './build-ranges.ts';
import { findConstants, makesConstant } from './constants.ts';
import type { Group } from './groups.ts';
import { trackedRegisters } from './liveness.ts';
import { roomLeft, type Placement } from './place.ts';
import { splitAroundLoops } from './split-loops.ts';

/** How many instructions a piece may go without being mentioned. */
const LONGEST_GAP = 16;

/** Registers that hold, for now, what a slot does. */
interface Piece {
  readonly original: Tuple;
  readonly holder: Tuple;
  lastMention: number;
}

export class Spiller {
  /** These cannot usefully be spilled again. */
  readonly temporaries = new Set<Register>();
  private readonly fn: MachineFunction;
  private readonly slots = new Map<Register, number>();
  private readonly remade = new Map<Register, Operand>();
  /** The slot that each register of a longer piece mirrors. */
  private readonly mirrored = new Map<Register, number>();
  /** The slot that each register which stands in for another in a loop goes back to, if it finds no room either. */
  private readonly loopSlots = new Map<Register, number>();
  private open: Piece[] = [];
  private position = 0;

  constructor(fn: MachineFunction) {
    this.fn = fn;
  }

  /** `placements` are the attempts that `groups` found no room in. */
  spill(groups: readonly Group[], placements: readonly Placement[]): void {
    const constants = findConstants(this.fn);
    for (const { bank, cells } of groups) {
      const registers = cells.map(({ members }) => members[0]);
      const isConstant = registers.every((register) => constants.has(register));
      const counter = bank === 'sgpr' ? 'spilledSgprs' : 'spilledVgprs';
      for (const register of registers) {
        if (isConstant) this.remade.set(register, constants.get(register) as Operand);
        else
          this.slots.set(
            register,
            this.mirrored.get(register) ?? this.loopSlots.get(register) ?? this.fn.usage[counter]++,
          );
      }
    }
    for (const placement of placements) this.keepInLoops(groups, placement);
    const starts = new Set(this.fn.blocks.map(({ instructions }) => instructions[0]));
    rewriteInstructions(this.fn, (instr, builder) => {
      const endsPieces = instr.changesExec || instr.name === 'si_call';
      this.position++;
      this.open = starts.has(instr)
        ? []
        : this.open.filter((piece) => this.position - piece.lastMention <= LONGEST_GAP);
      const isRewritten = this.rewrite(instr, builder);
      if (endsPieces) this.open = [];
      return isRewritten;
    });
  }

  private keepInLoops(groups: readonly Group[], placement: Placement): void {
    const { bank, live } = placement.problem;
    const isWhole = (register: Register): boolean =>
      this.slots.has(register) && !this.mirrored.has(register) && !this.loopSlots.has(register);
    const whole = groups.filter((group) => group.bank === bank && isWhole(group.cells[0].members[0]));
    if (whole.length === 0) return;
    for (const [piece, original] of splitAroundLoops(this.fn, live, whole, roomLeft(placement))) {
      this.loopSlots.set(piece, defined(this.slots.get(original), "a spilled register's slot"));
    }
  }

  private isSpilled(operand: Operand): operand is Tuple {
    const first = trackedRegisters(operand).at(0);
    return first !== undefined && (this.slots.has(first) || this.remade.has(first));
  }

  private rewrite(instr: MachineInstr, builder: MachineBuilder): boolean {
    const { defs, uses } = instr;
    const writesSpilled = defs.some((def) => this.isSpilled(def));
    if (!writesSpilled && !instr.separateUses.some((use) => this.isSpilled(use))) return false;
    const moved = instr.name === 'spill' ? uses[0] : instr.name === 'reload' ? defs[0] : undefined;
    if (moved && this.slots.get(trackedRegisters(moved)[0]) === instr.modifiers.offset) return true;
    const earlier = this.open;
    this.open = earlier.filter(({ original }) => !defs.some((def) => overlaps(def, original)));
    if (makesConstant(instr) && (instr.name === 'implicit_def' || this.remade.has(defs[0].registers[0]))) return true;
    if (sameBankSource(instr) && this.replaceCopy(defs[0], uses[0] as Tuple, builder)) return true;

    const loaded: { original: Tuple; temporary: Tuple }[] = [];
    const reloaded = <Use extends Operand>(use: Use): Use | Tuple => {
      if (!this.isSpilled(use)) return use;
      let temporary = loaded.find(({ original }) => sameRegisters(original, use))?.temporary;
      if (!temporary) {
        temporary = this.continued(earlier, use) ?? this.reloaded(use, builder, defs);
        loaded.push({ original: use, temporary });
      }
      return withRegisters(use, temporary.registers);
    };
    const sources = uses.map((use, at) =>
      instr.modifiers.scattered && at === instr.imageAddressAt
        ? concat(...trackedRegisters(use).map((register) => reloaded(tupleOf([register]))))
        : reloaded(use),
    );
    builder.output.push(instr);
    const hasTies = instr.opcode.tied !== undefined || instr.name === 'inline_asm';
    const results = defs.map((def) => {
      if (!this.isSpilled(def)) return def;
      const tied = hasTies ? loaded.find(({ original }) => sameRegisters(original, def)) : undefined;
      const temporary = tied?.temporary ?? this.createTemporary(def);
      this.store(def, temporary, builder);
      this.startPiece(def, temporary);
      return temporary;
    });
    instr.become(instr.opcode, results, sources);
    return true;
  }

  /** The holder of an open piece, which is then no mere temporary. */
  private continued(pieces: readonly Piece[], use: Tuple): Tuple | undefined {
    const piece = pieces.find(({ original }) => sameRegisters(original, use));
    if (!piece) return undefined;
    piece.lastMention = this.position;
    piece.holder.registers.forEach((register, at) => {
      this.temporaries.delete(register);
      this.mirrored.set(register, defined(this.slots.get(use.registers[at]), "a spilled register's slot"));
    });
    return piece.holder;
  }

  private reloaded(use: Tuple, builder: MachineBuilder, overwritten: readonly Tuple[]): Tuple {
    const temporary = this.createTemporary(use);
    this.load(temporary, use, builder);
    if (!overwritten.some((def) => overlaps(def, use))) this.startPiece(use, temporary);
    return temporary;
  }

  private startPiece(original: Tuple, holder: Tuple): void {
    const [first] = original.registers;
    if (this.slots.has(first) && !this.mirrored.has(first))
      this.open.push({ original, holder, lastMention: this.position });
  }

  /** A copy with one side in a slot is itself the spill or the reload. */
  private replaceCopy(destination: Tuple, source: Tuple, builder: MachineBuilder): boolean {
    const [storesSlot, loadsSlot] = [destination, source].map((side): boolean => this.isSpilled(side));
    if (storesSlot && loadsSlot) return false;
    if (storesSlot) this.store(destination, source, builder);
    else this.load(destination, source, builder);
    return true;
  }

  private createTemporary(like: Tuple): Tuple {
    const temporary = this.fn.createTuple(bankOf(like), like.registers.length);
    for (const register of temporary.registers) this.temporaries.add(register);
    return temporary;
  }

  private store(spilled: Tuple, source: Tuple, builder: MachineBuilder): void {
    builder.append('spill', [], [source], { offset: this.slots.get(spilled.registers[0]) });
  }

  private load(destination: Tuple, spilled: Tuple, builder: MachineBuilder): void {
    const offset = this.slots.get(spilled.registers[0]);
    if (offset !== undefined) return void builder.append('reload', [destination], [], { offset });
    spilled.registers.forEach((register, piece) => {
      const constant = this.remade.get(register);
      if (constant?.kind === 'immediate') builder.append('copy', [slice(destination, piece)], [constant]);
      else builder.append('implicit_def', [slice(destination, piece)], []);
    });
  }
}

/** Gives the waves of a shader their shared stacks. */
import { findAttribute } from '../../../compiler/ir/attributes.ts';
import type { Func } from '../../../compiler/ir/function.ts';
import type { Module } from '../../../compiler/ir/module.ts';
import type { Region } from '../../launch/memory.ts';
import { createStack } from '../address-spaces.ts';
import { SharedStack, Slot } from './shared-stack.ts';

function hasFixedSlots(fn: Func): boolean {
  if (fn.isDeclaration) return !/^llvm\.stack(save|restore)/.test(fn.name);
  if (fn.functionType.variadic || fn.arguments.some(({ attributes }) => findAttribute(attributes, 'byval')))
    return false;
  return fn
    .instructions()
    .every((inst) => inst.opcode !== 'alloca' || inst.operands().every(({ kind }) => kind === 'int'));
}

/** Whether all lanes that make a stack slot make the same one. */
export function canShareStacks(module: Module): boolean {
  return [...module.functions].every(hasFixedSlots);
}

/** Stacks are used again, along with the slots of the variables at their bottom. */
export class StackPool {
  private readonly spare: SharedStack[] = [];
  private readonly variables: readonly Region[];
  private readonly groupLanes: number;
  private readonly laneCount: number;
  /** What each variable starts as. */
  private readonly initial: Slot[] = [];

  constructor(variables: readonly Region[], groupLanes: number, laneCount: number) {
    this.variables = variables;
    this.groupLanes = groupLanes;
    this.laneCount = laneCount;
  }

  take(): SharedStack {
    const stack = this.spare.pop() ?? this.create();
    this.initial.forEach(({ bytes, states }, at) => {
      stack.slots[at].bytes.set(bytes);
      stack.slots[at].states.set(states);
    });
    return stack;
  }

  release(stack: SharedStack): void {
    stack.truncate(this.variables.length);
    this.spare.push(stack);
  }

  private create(): SharedStack {
    const stack = new SharedStack(() => createStack(this.groupLanes), this.laneCount);
    this.variables.forEach((variable, at) => {
      const { name, size } = variable;
      stack.checkRoom(name, size);
      stack.push(new Slot(() => name, size, this.laneCount));
      this.initial[at] ??= this.filledFrom(variable);
    });
    return stack;
  }

  private filledFrom({ name, size, bytes, states }: Region): Slot {
    const slot = new Slot(() => name, size, this.laneCount);
    for (let lane = 0; lane < this.laneCount; lane++) {
      slot.bytes.set(bytes, lane * slot.stride);
      slot.states.set(states, lane * slot.stride);
    }
    return slot;
  }
}

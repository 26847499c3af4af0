// What a driver must know to run a shader that has been lowered for hardware: which resources go in its descriptor
// table, and which registers its inputs and outputs take. The IR keeps it as metadata, and the assembly as a note.

import { intConstant } from '../constants.ts';
import { stringMetadata, tupleMetadata, valueMetadata, type Metadata } from '../metadata.ts';
import type { Module } from '../module.ts';
import { I32 } from '../types.ts';

export const REGISTER_CLASSES = ['t', 'u', 'b', 's'] as const;
export const BINDING_KINDS = ['raw', 'structured', 'typed', 'tbuffer', 'texture', 'sampler'] as const;

export type Binding = {
  readonly class: (typeof REGISTER_CLASSES)[number];
  readonly register: number;
  readonly space?: number;
  /** Of an array. Zero if it is unbounded. */
  readonly count?: number;
  readonly kind: (typeof BINDING_KINDS)[number];
  readonly stride?: number;
  /** Of a texture or a typed buffer, as DXIL names it: `f32`, `unorm_f32`… */
  readonly component?: string;
  /** 1 if a counter's descriptor follows the buffer's. */
  readonly counter?: number;
  /** In a Vulkan shader, the launch's key for it: `binding1,set2`. */
  readonly descriptor?: string;
};

/** One row of a signature. */
export type Slot = {
  /** With its index: `TEXCOORD1`. */
  readonly semantic: string;
  /** `Position`, `Target`…, unless the semantic is the shader's own. */
  readonly system?: string;
  readonly component: string;
  readonly columns: number;
  /** The attribute, parameter or render target, if it has one. */
  readonly register?: number;
  readonly column?: number;
  /** 1 if it is not interpolated. */
  readonly flat?: number;
};

export interface DriverInterface {
  /** In the order of the table, or of a kernel's arguments. */
  readonly bindings: readonly Binding[];
  /** How the shader views the heaps' entries: at the index `register`, or with a `count` of zero at any. */
  readonly heap: readonly Binding[];
  readonly inputs: readonly Slot[];
  readonly outputs: readonly Slot[];
}

export type Fields = Readonly<Record<string, string | number | undefined>>;

const LISTS = ['bindings', 'heap', 'inputs', 'outputs'] as const;

function metadataName(list: keyof DriverInterface): string {
  return `reconverge.${list}`;
}

/** Each row becomes a tuple of names and values. */
export function recordInterface(module: Module, lists: Partial<DriverInterface>): void {
  const pair = ([name, value]: [string, Fields[string]]): Metadata[] => {
    if (value === undefined) return [];
    const stored = typeof value === 'string' ? stringMetadata(value) : valueMetadata(intConstant(I32, value));
    return [stringMetadata(name), stored];
  };
  for (const list of LISTS) {
    const rows: readonly Fields[] = lists[list] ?? [];
    const tuples = rows.map((row) => tupleMetadata(Object.entries(row).flatMap(pair)));
    // The outputs are recorded even if there are none, to mark the module as a shader.
    if (tuples.length > 0 || (list === 'outputs' && lists.outputs))
      module.namedMetadata.set(metadataName(list), tuples);
  }
  module.touch();
}

function plainValue(operand: Metadata | null | undefined): Fields[string] {
  if (operand?.kind === 'string') return operand.text;
  return operand?.kind === 'value' && operand.value.kind === 'int' ? Number(operand.value.value) : undefined;
}

/** The lists that the module has, as yet unchecked. Undefined if it has none. */
export function recordedInterface({ namedMetadata }: Module): Record<string, Fields[]> | undefined {
  const lists = LISTS.filter((list) => namedMetadata.has(metadataName(list))).map((list) => {
    const rows = (namedMetadata.get(metadataName(list)) ?? []).map(({ operands }): Fields => {
      const values = operands.map(plainValue);
      return Object.fromEntries(values.flatMap((name, at) => (at % 2 ? [] : [[String(name), values[at + 1]]])));
    });
    return [list, rows] as const;
  });
  return lists.length > 0 ? Object.fromEntries(lists) : undefined;
}

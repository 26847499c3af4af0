// What an id stands for once it is lowered. SPIR-V's pointers are logical, so each is known for what it is.

import type { Type } from '../../../ir/types.ts';
import type { Value } from '../../../ir/value.ts';
import type { Offset } from '../../../targets/dxil/lower/memory/offsets.ts';
import type { SpirvType } from './types.ts';

export interface Data {
  readonly kind: 'data';
  readonly type: SpirvType;
  readonly value: Value;
}

/** An image or a sampler, or one of each in that order. */
export interface Handles {
  readonly kind: 'handles';
  readonly type: SpirvType;
  readonly handles: readonly Value[];
}

/**
 * The type of each kind of pointer is that of what it points to. This one leads to a lane's or a group's own memory.
 */
export interface MemoryPointer {
  readonly kind: 'memory';
  readonly type: SpirvType;
  readonly address: Value;
  /** Set if it stands for one component of the vector at `address`. */
  readonly component?: { readonly vector: Type; readonly index: Value };
  /** What the variable is, where it is a built-in input. */
  readonly builtIn?: string;
}

/** Leads to handles, or to arrays of them. A block's descriptor is one too. */
export interface DescriptorPointer {
  readonly kind: 'descriptor';
  readonly type: SpirvType;
  readonly slots: readonly { readonly address: Value; readonly stored: Type }[];
}

export interface MatrixLayout {
  readonly stride: number;
  readonly isRowMajor: boolean;
}

export interface BlockPointer {
  readonly kind: 'block';
  readonly type: SpirvType;
  readonly handle: Value;
  readonly offset: Offset;
  /** That of the member which it lies in. */
  readonly matrix?: MatrixLayout;
}

export interface TexelPointer {
  readonly kind: 'texel';
  readonly type: SpirvType;
  readonly handle: Value;
  readonly coordinates: Value;
}

export type Pointer = MemoryPointer | DescriptorPointer | BlockPointer | TexelPointer;
export type Operand = Data | Handles | Pointer;

export function isOperand(lowered: Operand | Value): lowered is Operand {
  return 'leaves' in lowered.type;
}

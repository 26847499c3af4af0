// Makes DXIL's signatures from the inputs and outputs that a front end declares.

import { semanticIndices, type ShaderInterface, type Varying } from '../../../ir/shader/interface.ts';
import { INTERPOLATION_MODES } from '../enumerations.ts';
import type { SignatureElement } from '../shader.ts';
import { Packer, REGISTER_ROWS, type Packable, type Position } from './packing.ts';
import { meaningOf, refuseVarying, type Meaning, type Side } from './semantics.ts';

/** What has become of a declared input or output. */
export interface Settled extends Meaning {
  readonly varying: Varying;
  /** None if it is unlisted, and one for each row of an array of render targets. */
  readonly elements: readonly SignatureElement[];
}

export type Signatures = Readonly<Record<Side, readonly Settled[]>>;

type InterpolationMode = (typeof INTERPOLATION_MODES)[number];

const NOWHERE: Position = { row: -1, column: -1 };
const MAX_NAME_LENGTH = 64;

/** In the order of the declarations. Throws an `InputError` at the first that Direct3D does not allow. */
export function settleSignatures(shader: ShaderInterface): Signatures {
  return { inputs: settle(shader, 'inputs'), outputs: settle(shader, 'outputs') };
}

export function elementsOf(signature: readonly Settled[]): SignatureElement[] {
  return signature.flatMap(({ elements }) => elements);
}

function settle(shader: ShaderInterface, side: Side): Settled[] {
  const isRasterised = (shader.stage === 'pixel') === (side === 'inputs');
  const packer = new Packer();
  const settled: Settled[] = [];
  let id = 0;
  for (const varying of shader[side]) {
    const meaning = meaningOf(varying, side, shader);
    const { name, semantic, role } = meaning;
    checkAgainstEarlier({ ...meaning, varying }, settled);
    const interpolation = INTERPOLATION_MODES.indexOf(isRasterised ? interpolationOf(varying, meaning) : 'undefined');
    const isNarrow = shader.hasNative16BitTypes === true && varying.scalar.endsWith('16');
    const elements = partsOf(varying, meaning).map((part): SignatureElement => {
      const { rows, columns, scalar } = part;
      // The input assembler gives each value registers of its own.
      const packable: Packable = isRasterised
        ? { role, rows, columns, interpolation, isNarrow }
        : { role: 'plain', rows, columns: 4, interpolation, isNarrow };
      const { row, column } = positionOf(part, meaning, packable, packer);
      return {
        id: id++,
        name,
        componentType: scalar === 'bool' ? (semantic === 'Arbitrary' ? 'i1' : 'u32') : scalar,
        semantic,
        semanticIndices: semanticIndices(part),
        interpolation,
        rows,
        columns,
        startRow: row,
        startColumn: column,
        stream: 0,
        dynamicallyIndexed: 0,
        used: 0,
      };
    });
    settled.push({ ...meaning, varying, elements });
  }
  return settled;
}

function partsOf(varying: Varying, { role }: Meaning): Varying[] {
  if (role !== 'target') return role === 'unlisted' ? [] : [varying];
  return semanticIndices(varying).map((index) => ({ ...varying, index, indices: undefined, rows: 1 }));
}

function positionOf(varying: Varying, { name, role }: Meaning, packable: Packable, packer: Packer): Position {
  if (role === 'unpacked') return NOWHERE;
  if (role === 'target') return { row: varying.index, column: 0 };
  const room = role === 'distance' ? 'clip and cull distances share two' : `a signature has ${REGISTER_ROWS}`;
  return packer.place(packable) ?? refuseVarying(varying, `there is no room for ${name}: ${room} registers`);
}

function checkAgainstEarlier(own: Omit<Settled, 'elements'>, earlier: readonly Settled[]): void {
  const { name, varying } = own;
  if (name.length > MAX_NAME_LENGTH) refuseVarying(varying, `a semantic has at most ${MAX_NAME_LENGTH} characters`);
  for (const other of earlier) {
    const taken = name.toLowerCase() === other.name.toLowerCase() ? semanticIndices(other.varying) : [];
    const clash = semanticIndices(varying).find((index) => taken.includes(index));
    if (clash !== undefined) refuseVarying(varying, `the semantic ${name}${clash} is used twice`);
    const areBoth = (family: RegExp): boolean => family.test(own.semantic) && family.test(other.semantic);
    if (areBoth(/^Depth/) || areBoth(/Coverage$/)) {
      refuseVarying(varying, `${other.name} and ${name} are mutually exclusive`);
    }
    const isLinear = ({ modifiers }: Varying): boolean => modifiers?.includes('noperspective') ?? false;
    if (areBoth(/^Barycentrics/) && isLinear(varying) === isLinear(other.varying)) {
      refuseVarying(varying, `of two ${name} inputs, exactly one must be noperspective`);
    }
  }
}

function interpolationOf(varying: Varying, { name, semantic }: Meaning): InterpolationMode {
  const { modifiers = [], scalar } = varying;
  const has = (modifier: string): boolean => modifiers.some((each) => each === modifier);
  const interpolating = modifiers.find((modifier) => modifier !== 'nointerpolation');
  if (has('nointerpolation') || !scalar.startsWith('f')) {
    const reason = has('nointerpolation') ? 'is nointerpolation' : 'is an integer, and is never interpolated';
    if (interpolating) refuseVarying(varying, `${name} ${reason}, so it cannot be ${interpolating}`);
    if (semantic === 'Position' || semantic === 'Barycentrics') {
      refuseVarying(varying, `${name} cannot be nointerpolation`);
    }
    return 'nointerpolation';
  }
  const where = has('sample') ? 'sample' : has('centroid') ? 'centroid' : undefined;
  if (has('noperspective') || semantic === 'Position') return where ? `noperspective ${where}` : 'noperspective';
  return where ?? 'linear';
}

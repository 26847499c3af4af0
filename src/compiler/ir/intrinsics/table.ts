// One row for each intrinsic, which effects, the verifier, uniformity and hovers all read.

import { intrinsicName } from '../calls.ts';
import type { Value } from '../value.ts';
import { amdgpuRows } from './amdgpu.ts';
import { imageRows } from './amdgpu-images.ts';
import { amdgpuMatrixRows } from './amdgpu-matrices.ts';
import { directxRows } from './directx.ts';
import { generalRows } from './general.ts';
import { otherGpuRows } from './other-gpus.ts';
import { wordsOf, type Intrinsic, type Row } from './row.ts';

interface Family {
  /** What its rows' names leave out. */
  readonly namespace: string;
  /** How its names go on from there, if it has only a part of the namespace. */
  readonly stems?: readonly string[];
  readonly rows: () => Row[];
}

/** A name belongs to the first family that it fits. */
export const FAMILIES: readonly Family[] = [
  { namespace: 'llvm.amdgcn.image.', rows: imageRows },
  { namespace: 'llvm.amdgcn.', stems: ['mfma.', 'smfmac.', 'wmma.', 'swmmac.'], rows: amdgpuMatrixRows },
  { namespace: 'llvm.amdgcn.', rows: amdgpuRows },
  { namespace: 'llvm.dx.', rows: directxRows },
  { namespace: 'llvm.', stems: ['nvvm.', 'r600.', 'spv.'], rows: otherGpuRows },
  { namespace: 'llvm.', rows: generalRows },
];

/** A family is spelled out when one of its names is first asked for, so that starting up costs nothing. */
const spelledOut = new Set<Family>();
const intrinsics = new Map<string, Intrinsic>();

function spellOut(family: Family): void {
  spelledOut.add(family);
  for (const [names, { traits, lanes }, meaning, ...signatures] of family.rows()) {
    const intrinsic = { traits, lanes, meaning, signatures };
    for (const name of wordsOf(names)) intrinsics.set(family.namespace + name, intrinsic);
  }
}

/** By its name without type suffixes. */
export function findIntrinsic(baseName: string | undefined): Intrinsic | undefined {
  if (baseName === undefined) return undefined;
  const found = intrinsics.get(baseName);
  if (found) return found;
  const family = FAMILIES.find(({ namespace, stems = [''] }) =>
    stems.some((stem) => baseName.startsWith(namespace + stem)),
  );
  if (family && !spelledOut.has(family)) spellOut(family);
  return intrinsics.get(baseName);
}

export function calledIntrinsic(value: Value): Intrinsic | undefined {
  return findIntrinsic(intrinsicName(value));
}

import { integersOf } from '../ir/metadata.ts';
import type { Module } from '../ir/module.ts';

/** LLVM 17 renamed the flag. */
const FLAG_NAMES = ['amdhsa_code_object_version', 'amdgpu_code_object_version'];
const DEFAULT_VERSION = 5;

/** The version of HSA's code objects that a module is written for. It decides where the hidden arguments lie. */
export function codeObjectVersion({ namedMetadata }: Module): number {
  const flag = namedMetadata
    .get('llvm.module.flags')
    ?.find(({ operands: [, name] }) => name?.kind === 'string' && FLAG_NAMES.includes(name.text));
  const hundreds = integersOf(flag).at(1);
  return hundreds ? hundreds / 100 : DEFAULT_VERSION;
}

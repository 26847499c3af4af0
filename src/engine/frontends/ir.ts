// LLVM IR as text, in any dialect, as a front end.

import type { Dialect } from '../../compiler/ir/module.ts';
import { irQueries } from '../language/queries.ts';
import { readSource } from '../paste/read-source.ts';
import { OptionError } from '../pipelines/parse.ts';
import type { Frontend } from './frontend.ts';

const DIALECT_NAMES: Record<Dialect, string> = {
  dxc: 'DXIL (LLVM 3.7)',
  typed: 'LLVM IR, typed pointers',
  opaque: 'LLVM IR',
};

export const irFrontend: Frontend = {
  read({ text, flags: [flag] = [] }) {
    const source = readSource(text);
    if (source.module && flag) {
      const hint = /^\W+O/.test(flag) ? ', whose backend optimises unless given -O0' : '';
      throw new OptionError(`${flag} applies to a shader's source, and this is IR${hint}`);
    }
    return { ...source, description: source.module ? DIALECT_NAMES[source.module.dialect] : '' };
  },
  queries: ({ text }) => irQueries(text),
};

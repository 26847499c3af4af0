// A shading language that another compiler must take first. All that it gets is the command for that.

import { Module } from '../../compiler/ir/module.ts';
import { adviceOnCompiling } from '../paste/foreign.ts';
import type { Frontend } from './frontend.ts';
import { sketchQueries } from './sketch-queries.ts';

export const otherFrontend: Frontend = {
  read: ({ text, name }) => ({
    module: undefined,
    diagnostics: [{ severity: 'error', message: adviceOnCompiling(text, name) ?? '', span: { line: 1, column: 1 } }],
    copy: () => new Module(),
    description: '',
  }),
  queries: () => ({ ...sketchQueries([], () => undefined), mainFunction: () => null }),
};

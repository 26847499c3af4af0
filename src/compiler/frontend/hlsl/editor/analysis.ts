import type { ConstantBuffer, Variable } from '../../tree/program.ts';
import type { Scope } from '../check/scope.ts';
import type { SourceIndex } from '../check/source-index.ts';
import type { Preprocessed } from '../../c-family/preprocess/preprocessor.ts';
import type { Declaration } from '../syntax/nodes.ts';

/** What is known of a source, even one with errors. */
export interface Analysis {
  readonly source: Preprocessed;
  readonly declarations: readonly Declaration[];
  readonly index: SourceIndex;
  readonly fileScope: Scope;
  readonly globals: readonly (Variable | ConstantBuffer)[];
  /** The members of `$Globals`. */
  readonly looseUniforms: readonly Variable[];
}

import type { Place } from './common.ts';

export interface FactsRequest extends Place {
  readonly id: number;
}

/** A line of the shader, known where debug info embeds the shader's source. */
export interface ShaderLine {
  readonly file: string;
  readonly line: number;
  readonly text: string;
}

/** What analyses know about one IR instruction, or about a block's branch. */
export interface Facts {
  /** Sentences that lead from it to a source of divergence, or that say it is uniform. */
  readonly divergence: readonly string[];
  readonly shaderLine?: ShaderLine;
}

export interface Liveness {
  /** By block id, the names of the values that are live on entry to it. */
  readonly liveIn: ReadonlyMap<number, readonly string[]>;
}

/** What our lessons share. */
import type { WorkspaceFields } from '../../../formats/workspace.ts';
import type { Algorithm } from '../../../protocol/index.ts';

/** The graph beside the stepper, with nothing else to look at. */
export const BESIDE_THE_WAVE = {
  views: ['CFG', 'Run'],
  arrangement: 'side-by-side',
  sourceHidden: true,
  plainGraph: true,
} satisfies Partial<WorkspaceFields>;

/** A view with Step through open in it, at the first moment. */
export function steppingThrough(show: WorkspaceFields, algorithm: Algorithm = 'pass'): WorkspaceFields {
  return { ...show, stepThrough: { algorithm, moment: 0 } };
}

/** A page's source after these replacements, which is how a solution is best read. */
export function edited(
  { source }: WorkspaceFields,
  ...edits: (readonly [from: string | RegExp, to: string])[]
): string {
  return edits.reduce((text, [from, to]) => text.replace(from, to), source);
}

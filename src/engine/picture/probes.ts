/** What must run for each kind of probe, and how its layer is read from that. */
import { InputError } from '../../compiler/support/diagnostics.ts';
import {
  isUnavailable,
  passOf,
  type Answer,
  type Layer,
  type PictureRequest,
  type Probe,
} from '../../protocol/index.ts';
import { asClause, asUnavailable } from '../refusals.ts';
import type { Steps } from '../steps.ts';
import { measureLayer, valueLayer } from './measures.ts';
import type { Rendering } from './rendering.ts';
import { studioOf, type Studio } from './studio.ts';
import { codeOfSelection, valueOfSelection } from './subjects.ts';
import { surfaceOf, type Surface } from './surface.ts';

export interface Probing {
  readonly renderings: readonly Rendering[];
  readonly subject?: string;
  readonly read: () => Layer;
}

/** The picture that a probe is about. */
export interface Canvas {
  readonly studio: Studio;
  readonly step: number;
  readonly request: PictureRequest;
  readonly rendering: Rendering;
  readonly output: string;
  readonly surface: Surface;
}

/** `pinned` is the pinned result, compiled again, where the probe asks for it. */
export function startProbing(canvas: Canvas, probe: Probe, pinned: Steps | undefined): Answer<Probing> {
  const { studio, step, request, rendering, surface } = canvas;
  const { steps } = studio;
  try {
    switch (probe.kind) {
      case 'instructions':
      case 'activity':
        return { renderings: [], read: () => measureLayer(probe.kind, rendering, surface) };
      case 'ran': {
        const { module } = studio.executable(step);
        const code = studio.subjects.get([step, probe], () => codeOfSelection(steps, step, module, probe.selection));
        if (isUnavailable(code)) return code;
        const watched = studio.rendering(step, request, { sites: new Set(code.sites) });
        return { renderings: [watched], subject: code.title, read: () => measureLayer('ran', watched, surface) };
      }
      case 'value': {
        const { module } = studio.executable(step);
        const value = studio.subjects.get([step, probe], () => valueOfSelection(steps, step, module, probe.selection));
        if (isUnavailable(value)) return value;
        const renderings = value.sites.map((valueSite) => studio.rendering(step, request, { valueSite }));
        return { renderings, subject: value.title, read: () => valueLayer(renderings, surface, value.type) };
      }
      case 'step': {
        if (probe.base === null && step === 0) return { unavailable: 'No step comes before the input.' };
        const base = studio.drawableStep(probe.base ?? step - 1);
        const subject = base === 0 ? 'the input' : `the picture after ${passOf(steps.summaries[base])}`;
        return compare(canvas, studio, base, subject);
      }
      case 'pinned': {
        if (!pinned) return { unavailable: 'The pinned source does not compile.' };
        return compare(canvas, studioOf(pinned), counterpart(steps, step, pinned), 'the pinned result');
      }
    }
  } catch (error) {
    return { unavailable: `This overlay cannot be drawn: ${asClause(asUnavailable(error).unavailable)}.` };
  }
}

function compare({ request, output, surface }: Canvas, studio: Studio, step: number, subject: string): Probing {
  const rendering = studio.rendering(step, request);
  const other = surfaceOf(rendering, output);
  if (other?.width !== surface.width || other.height !== surface.height) {
    throw new InputError(`${subject} has no ${output} of this size`);
  }
  return { renderings: [rendering], subject, read: other.read };
}

/** The same run of the same pass in another compile, or else its last step of that kind. */
function counterpart({ summaries }: Steps, step: number, other: Steps): number {
  const { name, kind } = summaries[step];
  const occurrence = summaries.filter((each) => each.name === name && each.index < step).length;
  const runnable = other.summaries.filter((each) => !each.failure && each.kind !== 'machine');
  const twin = runnable.filter((each) => each.name === name).at(occurrence);
  return (twin ?? runnable.findLast((each) => each.kind === kind) ?? runnable.at(-1))?.index ?? 0;
}

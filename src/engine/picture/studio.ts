/** The renderings of one set of steps. They outlast a request, so that the next goes on where it stopped. */
import { InputError } from '../../compiler/support/diagnostics.ts';
import type { Launch } from '../../exec/launch/launch.ts';
import { isUnavailable, type Answer, type PictureRequest } from '../../protocol/index.ts';
import { Recent } from '../recent.ts';
import { asClause } from '../refusals.ts';
import { lastingExecutableAt, type Executable } from '../run/executable.ts';
import { launchForPage, type PageLaunch } from '../run/launches.ts';
import type { Steps } from '../steps.ts';
import { previewLaunches } from './previews.ts';
import { Rendering, type Watch } from './rendering.ts';
import type { ValueSubject } from './subjects.ts';
import { checkPictureSize } from './surface.ts';

/** A picture, the one that it is compared with or three components of a value, and one to step back to. */
const KEPT_RENDERINGS = 5;

export type Inputs = Pick<PictureRequest, 'function' | 'launch' | 'budget' | 'size'>;

function keyOf({ function: name, launch, budget, size }: Inputs): unknown {
  return [name, launch, budget, size];
}

export class Studio {
  readonly steps: Steps;
  /** What the selection is at a step. */
  readonly subjects = new Recent<Answer<ValueSubject>>(1);
  private readonly launches = new Recent<PageLaunch>(1);
  private readonly executables = new Recent<Executable>(KEPT_RENDERINGS);
  private readonly renderings = new Recent<Rendering>(KEPT_RENDERINGS);
  private readonly previewSets = new Recent<Rendering[]>(1);

  constructor(steps: Steps) {
    this.steps = steps;
  }

  /** The last step at or before this one that can be run. */
  drawableStep(step: number): number {
    const found = this.steps.summaries.findLast(({ index, kind }) => index <= step && kind !== 'machine');
    return found?.index ?? step;
  }

  launch(inputs: Inputs): PageLaunch {
    return this.launches.get(keyOf(inputs), () => launchForPage(this.steps, inputs, inputs.size));
  }

  /** Throws an `InputError` if the step cannot be drawn. */
  rendering(step: number, inputs: Inputs, watch: Watch = {}): Rendering {
    return this.renderings.get(
      [step, keyOf(inputs), [...(watch.sites ?? [])], watch.valueSite],
      () => new Rendering(this.executable(step), this.drawing(inputs), watch),
    );
  }

  previews(step: number, inputs: Inputs): Rendering[] {
    return this.previewSets.get([step, keyOf(inputs)], () =>
      previewLaunches(this.drawing(inputs)).map((launch) => new Rendering(this.executable(step), launch)),
    );
  }

  executable(step: number): Executable {
    return this.executables.get(step, () => {
      const executable = lastingExecutableAt(this.steps, step);
      if (isUnavailable(executable)) throw new InputError(asClause(executable.unavailable));
      return executable;
    });
  }

  private drawing(inputs: Inputs): Launch {
    const launch = this.launch(inputs).budgeted;
    if (launch.draw) checkPictureSize(launch.draw.size);
    else if (launch.shader?.stage === 'pixel') {
      throw new InputError('your launch has no "draw", so its pixels have no place in a picture');
    }
    return launch;
  }
}

const studios = new WeakMap<Steps, Studio>();

export function studioOf(steps: Steps): Studio {
  const studio = studios.get(steps) ?? new Studio(steps);
  studios.set(steps, studio);
  return studio;
}

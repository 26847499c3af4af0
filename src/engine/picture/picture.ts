/** Draws a step for the page, a little more at each request. */
import { InputError } from '../../compiler/support/diagnostics.ts';
import {
  isUnavailable,
  type Answer,
  type Layer,
  type PictureFrame,
  type PictureRequest,
  type PinnedOrigin,
} from '../../protocol/index.ts';
import { Compiler } from '../compiler.ts';
import { Pacer } from '../pacer.ts';
import { Recent } from '../recent.ts';
import { asUnavailable } from '../refusals.ts';
import { faultOf } from '../run/run-view.ts';
import type { Steps } from '../steps.ts';
import { fillFromPreview } from './previews.ts';
import { startProbing, type Canvas } from './probes.ts';
import type { Rendering } from './rendering.ts';
import { studioOf } from './studio.ts';
import { outputsOf, surfaceOf, threadsOf } from './surface.ts';

/** How long a request draws. Each frame is copied and painted whole, so a large picture gets fewer. */
const FRAME_MILLISECONDS = 70;
const PIXELS_PER_MILLISECOND = 1500;
/** Half of the coarsest picture is of no use to anyone. */
const FIRST_PREVIEW_MILLISECONDS = 400;

const pinnedCompiles = new Recent<Promise<Steps | undefined>>(1);

function compilePinned(origin: PinnedOrigin): Promise<Steps | undefined> {
  return pinnedCompiles.get(origin, async () => {
    const { source, ...options } = origin;
    const compiler = new Compiler();
    await compiler.compile({ revision: 0, input: { kind: 'source', ...source }, ...options }, () => {});
    return compiler.steps;
  });
}

export async function pictureOf(steps: Steps, request: PictureRequest): Promise<Answer<PictureFrame>> {
  const { probe } = request;
  const pinned = probe?.kind === 'pinned' ? await compilePinned(probe.origin) : undefined;
  try {
    const canvas = canvasFor(steps, request);
    const { studio, step, rendering, surface, output } = canvas;
    const { width, height } = surface;
    const probing = probe && startProbing(canvas, probe, pinned);
    const probed = probing && !isUnavailable(probing) ? probing : undefined;
    const wanted = [rendering, ...(probed?.renderings ?? [])];
    const isWhole = rendering.progress === 1 && !rendering.fault;
    const previews = isWhole ? [] : studio.previews(step, request);
    await advance(previews, wanted, FRAME_MILLISECONDS + (width * height) / PIXELS_PER_MILLISECOND);

    const { raster } = rendering.run;
    return {
      width,
      height,
      isSizeFixed: studio.launch(request).isSizeFixed,
      step,
      outputs: outputsOf(rendering),
      output,
      image: withPreviews(canvas, previews),
      probed: probed?.read(),
      subject: probing && isUnavailable(probing) ? probing.unavailable : probed?.subject,
      tile: raster && [raster.tileWidth, raster.tileHeight],
      threads: raster ? undefined : threadsOf(rendering, surface),
      progress: wanted.reduce((sum, { progress }) => sum + progress, 0) / wanted.length,
      fault: rendering.fault && faultOf(rendering.fault, rendering.launch, steps),
    };
  } catch (error) {
    return asUnavailable(error);
  }
}

function canvasFor(steps: Steps, request: PictureRequest): Canvas {
  const studio = studioOf(steps);
  const step = studio.drawableStep(request.step);
  const rendering = studio.rendering(step, request);
  const outputs = outputsOf(rendering);
  const output = (outputs.find(({ key }) => key === request.output) ?? outputs.at(0))?.key;
  const surface = output === undefined ? undefined : surfaceOf(rendering, output);
  if (output !== undefined && surface) return { studio, step, request, rendering, output, surface };
  throw new InputError(
    rendering.run.raster ? 'this shader has no output to draw' : 'the launch has no texture to write',
  );
}

/** Previews come first. The rest keep abreast, so that a difference shows wherever the picture has got to. */
async function advance(previews: Rendering[], wanted: Rendering[], milliseconds: number): Promise<void> {
  const pacer = new Pacer();
  const start = performance.now();
  const allowance = (): number =>
    previews.length > 0 && previews[0].progress < 1 ? Math.max(milliseconds, FIRST_PREVIEW_MILLISECONDS) : milliseconds;
  while (performance.now() - start < allowance()) {
    const hindmost = wanted.reduce((least, each) => (each.progress < least.progress ? each : least));
    if (hindmost.progress === 1) return;
    (previews.find(({ progress }) => progress < 1) ?? hindmost).advance();
    if (pacer.isDue) await pacer.pause();
  }
}

function withPreviews({ surface, output }: Canvas, previews: readonly Rendering[]): Layer {
  const layer = surface.read();
  for (const rendering of previews.toReversed()) {
    const preview = surfaceOf(rendering, output);
    if (preview) fillFromPreview(layer, surface, preview);
  }
  return layer;
}

/** Small draws of the same picture, which stand in for its pixels until they are drawn. */
import { POSITION } from '../../exec/launch/draw.ts';
import type { AffineInput, Launch } from '../../exec/launch/launch.ts';
import { PixelState, type Layer } from '../../protocol/index.ts';
import type { Surface } from './surface.ts';

/** About how many pixels each has. */
const PREVIEW_PIXELS = [32 * 32, 96 * 96];
/** A preview is worth its time only if the picture has this many times its pixels. */
const LEAST_SAVING = 6;
const USUAL_POSITION = [0, 0, 0.5, 1];

/** The coarsest comes first. Inputs that are listed pixel by pixel fit no other size, and leave none. */
export function previewLaunches(launch: Launch): Launch[] {
  const { draw, inputs = {} } = launch;
  if (!draw || Object.values(inputs).some((input) => 'buffer' in input && input.buffer.length > 4)) return [];
  const [width, height] = draw.size;
  const given = inputs[POSITION];
  const corners = [
    [0, 0],
    [width, 0],
    [0, height],
  ].map((place, corner) => {
    const rest = given && 'corners' in given ? given.corners[corner] : USUAL_POSITION;
    return [...place, ...rest.slice(place.length)];
  });
  const position: AffineInput = { type: 'f32', corners };
  return PREVIEW_PIXELS.filter((pixels) => pixels * LEAST_SAVING <= width * height).map((pixels) => {
    const scale = Math.sqrt(pixels / (width * height));
    const size = [Math.ceil(width * scale), Math.ceil(height * scale)] as const;
    return { ...launch, draw: { size }, inputs: { ...inputs, [POSITION]: position } };
  });
}

/** Gives the pixels that `layer` has not reached the values of the nearest in a preview. */
export function fillFromPreview(layer: Layer, { width, height }: Surface, preview: Surface): void {
  const { channels, values, states } = layer;
  const coarse = preview.read();
  for (let pixel = 0; pixel < states.length; pixel++) {
    if (states[pixel] !== 0) continue;
    const x = Math.floor((((pixel % width) + 0.5) * preview.width) / width);
    const y = Math.floor(((Math.floor(pixel / width) + 0.5) * preview.height) / height);
    const from = y * preview.width + x;
    // A wave of the preview covers pixels that the picture's may shade without a fault.
    if (coarse.states[from] === 0 || coarse.states[from] & PixelState.faulted) continue;
    states[pixel] = (coarse.states[from] & ~PixelState.final) | PixelState.coarse;
    for (let channel = 0; channel < channels; channel++) {
      values[pixel * channels + channel] = coarse.values[from * channels + channel];
    }
  }
}

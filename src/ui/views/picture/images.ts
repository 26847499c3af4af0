/** Puts an image from the user's files into a texture of the document's launch. */
import { isUnavailable } from '../../../protocol/index.ts';
import { replaceLaunch } from '../../state/launch.ts';
import { notifyProblem } from '../../state/notices.ts';
import { useSession } from '../../state/session.ts';
import { currentFocus } from '../../state/steps.ts';
import { ask } from '../../state/useQuery.ts';
import { showView, useWorkspace } from '../../state/workspace.ts';
import { settingsOf, withSetting } from './launch-settings.ts';

/** Links carry the image, and a photograph of this size makes one of about 200 kB. */
const MAX_SIDE = 256;

/** The texture that it was dropped on, or else the first that has no image yet. */
async function textureFor(wanted: string | undefined): Promise<{ name: string | undefined; isFlipped: boolean }> {
  const { launch, pictureSize: size } = useWorkspace.getState();
  const inputs = await ask('shaderInputs', { function: currentFocus()?.functionName ?? null, launch, size });
  const names = isUnavailable(inputs) ? [] : inputs.textures.map(({ name }) => name);
  const taken = settingsOf(launch).textures ?? {};
  return {
    name: names.find((name) => name === wanted) ?? names.find((name) => !Object.hasOwn(taken, name)) ?? names.at(0),
    isFlipped: !isUnavailable(inputs) && inputs.countsRowsUpwards,
  };
}

export async function putImage(file: File, texture?: string): Promise<void> {
  const { openings } = useSession.getState();
  const { name, isFlipped } = await textureFor(texture);
  if (name === undefined)
    return notifyProblem(`${file.name} is an image, and this code reads no 2D texture to put it in.`);
  const image = await createImageBitmap(file, { colorSpaceConversion: 'none' }).catch(() => null);
  if (!image) return notifyProblem(`Could not read ${file.name} as an image.`);
  if (useSession.getState().openings !== openings) return;

  const scale = Math.min(1, MAX_SIDE / Math.max(image.width, image.height));
  const [width, height] = [image.width, image.height].map((side) => Math.max(1, Math.round(side * scale)));
  const canvas = Object.assign(document.createElement('canvas'), { width, height });
  const context = canvas.getContext('2d') as CanvasRenderingContext2D;
  context.imageSmoothingQuality = 'high';
  if (isFlipped) context.setTransform(1, 0, 0, -1, 0, height);
  context.drawImage(image, 0, 0, width, height);
  const png = canvas.toDataURL('image/png').replace(/^.*,/, '');
  const mips = 1 + Math.floor(Math.log2(Math.max(width, height)));
  const argument = { texture: '2d', size: [width, height], mips, type: 'u8', channels: 4, png };
  const scaled = scale < 1 ? `, scaled to ${width} × ${height} so that a link can carry it` : '';
  replaceLaunch(
    withSetting(useWorkspace.getState().launch, 'textures', name, argument),
    `${name} now holds ${file.name}${scaled}.`,
  );
  showView('Picture');
}

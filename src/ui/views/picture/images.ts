/** Puts an image from the user's files into a texture of the document's launch. */
import { isUnavailable } from '../../../protocol/index.ts';
import { counted } from '../../controls/words.ts';
import { replaceLaunch } from '../../state/launch.ts';
import { notify, notifyProblem } from '../../state/notices.ts';
import { useSession } from '../../state/session.ts';
import { currentFocus } from '../../state/steps.ts';
import { ask } from '../../state/useQuery.ts';
import { showView, useWorkspace } from '../../state/workspace.ts';
import { settingsOf, withSetting } from './launch-settings.ts';

/** Links carry the image, and a photograph of this size makes one of about 200 kB. */
const MAX_SIDE = 256;

async function texturesOnShow(): Promise<{ names: string[]; free: string[]; isFlipped: boolean }> {
  const { launch, pictureSize: size } = useWorkspace.getState();
  const inputs = await ask('shaderInputs', { function: currentFocus()?.functionName ?? null, launch, size });
  const names = isUnavailable(inputs) ? [] : inputs.textures.map(({ name }) => name);
  const taken = settingsOf(launch).textures ?? {};
  return {
    names,
    free: names.filter((name) => !Object.hasOwn(taken, name)),
    isFlipped: !isUnavailable(inputs) && inputs.countsRowsUpwards,
  };
}

/** Several images go to the textures that have none, in the order of both. */
export async function putImages(files: readonly File[], texture?: string): Promise<void> {
  if (files.length === 1) {
    await putImage(files[0], texture);
    return;
  }
  const { openings } = useSession.getState();
  const { free } = await texturesOnShow();
  if (files.length > free.length) {
    return notifyProblem(
      `These are ${files.length} images, and this code has ${counted(free.length, '2D texture')} to spare. Drop each on its texture.`,
    );
  }
  for (const [at, file] of files.entries()) {
    if (useSession.getState().openings !== openings || !(await putImage(file, free[at]))) return;
  }
  notify({ tone: 'done', text: `${files.map(({ name }, at) => `${free[at]} now holds ${name}`).join(', ')}.` });
}

/** Into the texture that it was dropped on, or else the first that has no image yet. Says whether it went in. */
export async function putImage(file: File, texture?: string): Promise<boolean> {
  const { openings } = useSession.getState();
  const { names, free, isFlipped } = await texturesOnShow();
  const name = names.find((each) => each === texture) ?? free.at(0) ?? names.at(0);
  if (name === undefined) {
    notifyProblem(`${file.name} is an image, and this code reads no 2D texture to put it in.`);
    return false;
  }
  const { readImage } = await import('./read-image.ts');
  const image = await readImage(file, MAX_SIDE, isFlipped).catch(() => null);
  if (!image) notifyProblem(`Could not read ${file.name} as an image. PNG, JPEG and WebP are read.`);
  if (!image || useSession.getState().openings !== openings) return false;

  const { width, height, png, isScaled } = image;
  const mips = 1 + Math.floor(Math.log2(Math.max(width, height)));
  const argument = { texture: '2d', size: [width, height], mips, type: 'u8', channels: 4, png };
  const scaled = isScaled ? `, scaled to ${width} × ${height} so that a link can carry it` : '';
  replaceLaunch(
    withSetting(useWorkspace.getState().launch, 'textures', name, argument),
    `${name} now holds ${file.name}${scaled}.`,
  );
  showView('Picture');
  return true;
}

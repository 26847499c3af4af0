/** What the rest of the page needs to know of pictures. The view itself loads later. */
import { VIEW_NAMES, type ViewName, type Workspace } from '../../formats/workspace.ts';
import type { PictureKind, PixelChoice } from '../../protocol/index.ts';
import { useSession } from './session.ts';
import { isNarrowWindow } from './useNarrowWindow.ts';
import { showView, updateWorkspace, useWorkspace } from './workspace.ts';

export function usePictureKind(): PictureKind | undefined {
  return useSession((session) => session.summary?.picture);
}

/** Picture is left out where there is nothing to draw, and Cost unless it would be of the assembly on show. */
export function useViewNames(shown: ViewName): readonly ViewName[] {
  const draws = usePictureKind() !== undefined;
  const showsCode = useWorkspace(({ views }) => views.includes('Assembly'));
  return VIEW_NAMES.filter((name) => name === shown || (name === 'Picture' ? draws : name !== 'Cost' || showsCode));
}

export function pixelChoice({ pixel, pictureSize }: Pick<Workspace, 'pixel' | 'pictureSize'>): PixelChoice | undefined {
  return pixel ? { ...pixel, size: pictureSize } : undefined;
}

/** Opens a pixel's wave in the stepper, beside the picture if there is room. */
export function stepPixel(pixel: Workspace['pixel']): void {
  const { views, maximised } = useWorkspace.getState();
  updateWorkspace({ pixel, runPage: 'Wave', wavePosition: 0 });
  if (isNarrowWindow()) return showView('Run');
  const isFirst = views[maximised ?? 0] === 'Picture' && maximised !== 1;
  updateWorkspace({ views: isFirst ? ['Picture', 'Run'] : ['Run', 'Picture'], maximised: null });
}

/** Opens and closes "Step through" and the handout, whose code loads only then. */
import { create } from 'zustand';
import { isSteppable, passOf, type Algorithm } from '../../protocol/index.ts';
import { useSession } from './session.ts';
import { currentFocus } from './steps.ts';
import { updateWorkspace } from './workspace.ts';

/** Without an algorithm: the selected pass if it has moments, and otherwise an analysis of its result. */
export function stepThrough(algorithm?: Algorithm): void {
  const step = currentFocus()?.step;
  const hasMoments = step && isSteppable(passOf(step)) && !useSession.getState().dump;
  updateWorkspace({ stepThrough: { algorithm: algorithm ?? (hasMoments ? 'pass' : 'dominators'), moment: 0 } });
}

export const useHandoutOpen = create<boolean>(() => false);

export function showHandout(isOpen: boolean): void {
  useHandoutOpen.setState(isOpen, true);
}

import type { ReactNode } from 'react';
import { useSession } from '../state/session.ts';
import { updateWorkspace } from '../state/workspace.ts';

/** When the module asks for a target that cannot be had, offers the ones that can. */
export function TargetOffers(): ReactNode {
  const offers = useSession((session) => session.summary?.offers);
  return offers?.map(({ target, waveSize = null }) => (
    <button
      key={`${target} ${waveSize}`}
      className="btn outlined"
      onClick={() => updateWorkspace({ target, waveSize })}
    >
      Compile for {waveSize ? `wave${waveSize}` : target}
    </button>
  ));
}

import { isUnavailable } from '../../../protocol/index.ts';
import { pinResult } from '../../state/pin.ts';
import { useSession } from '../../state/session.ts';
import { ask } from '../../state/useQuery.ts';
import { figuresOf } from '../assembly/Figures.tsx';

/** There is one pin, so the assembly is pinned with the picture. A shader may have none. */
export async function pinPicture(functionName: string | null): Promise<void> {
  const { openings } = useSession.getState();
  const answer = await ask('assembly', { function: functionName });
  if (useSession.getState().openings !== openings) return;
  const assembly = isUnavailable(answer) ? { lines: [], summaries: [] } : answer;
  const summary = assembly.summaries.at(0);
  pinResult(assembly, summary ? figuresOf(assembly, summary) : {});
}

import { useEffect, useRef, useState } from 'react';
import { isUnavailable, type Answer, type PictureFrame, type PictureRequest } from '../../../protocol/index.ts';
import { useSession } from '../../state/session.ts';
import { ask } from '../../state/useQuery.ts';

export interface Drawn {
  /** What the answer is for, which may be older than what is wanted now. */
  readonly request: PictureRequest;
  readonly answer: Answer<PictureFrame>;
}

/**
 * Asks for more of a picture until it is whole, and gives each frame as it comes. One call is under way at a time, for
 * the newest request, so a slider that outruns the engine still sees pictures and builds up no queue. The last frame
 * stays while there is no newer one.
 */
export function usePicture(request: PictureRequest): Drawn | undefined {
  const generation = useSession((session) => session.generation);
  const compiling = useSession((session) => session.compiling);
  const json = JSON.stringify(request);
  const key = `${generation} ${json}`;
  const [drawn, setDrawn] = useState<Drawn & { readonly key: string }>();
  const isUnderWay = useRef(false);
  const isWhole = drawn?.key === key && (isUnavailable(drawn.answer) || drawn.answer.progress === 1);

  useEffect(() => {
    if (isWhole || compiling || isUnderWay.current) return;
    isUnderWay.current = true;
    const asked = JSON.parse(json) as PictureRequest;
    void ask('picture', asked).then((answer) => {
      isUnderWay.current = false;
      setDrawn({ key, request: asked, answer });
    });
  }, [compiling, drawn, isWhole, json, key]);

  return drawn;
}

import { useEffect, useState } from 'react';
import type { Answer, Unavailable, WorkerApi } from '../../protocol/index.ts';
import { callEngine, describeFailure } from '../client/engine.ts';
import { useSession } from './session.ts';

export type Query =
  | 'listing'
  | 'diff'
  | 'earlyDiff'
  | 'counts'
  | 'canBeSource'
  | 'drawing'
  | 'tree'
  | 'remarks'
  | 'assembly'
  | 'assemblyDiff'
  | 'cost'
  | 'costOfText'
  | 'dxil'
  | 'liveValues'
  | 'lineCosts'
  | 'history'
  | 'facts'
  | 'liveness'
  | 'moment'
  | 'run'
  | 'picture'
  | 'shaderInputs'
  | 'timeline'
  | 'waveState';
export type Argument<Q extends Query> = Parameters<WorkerApi[Q]>[0];
export type Result<Q extends Query> = Exclude<Awaited<ReturnType<WorkerApi[Q]>>, Unavailable>;

export interface Reply<T> {
  /** The newest answer, which stays on show while the next one is on its way. */
  readonly answer: Answer<T> | undefined;
  readonly pending: boolean;
}

/** Asks the worker, and again whenever the argument or the steps change. An undefined argument asks nothing. */
export function useQuery<Q extends Query>(query: Q, argument: Argument<Q> | undefined): Reply<Result<Q>> {
  const generation = useSession((session) => session.generation);
  const json = argument === undefined ? null : JSON.stringify(argument);
  const key = `${generation} ${json}`;
  const [reply, setReply] = useState<{ key: string; answer: Answer<Result<Q>> }>();

  useEffect(() => {
    if (json === null) return undefined;
    let wanted = true;
    void ask(query, JSON.parse(json) as Argument<Q>).then((answer) => wanted && setReply({ key, answer }));
    return () => {
      wanted = false;
    };
  }, [query, json, key]);

  return json === null ? { answer: undefined, pending: false } : { answer: reply?.answer, pending: reply?.key !== key };
}

export async function ask<Q extends Query>(query: Q, argument: Argument<Q>): Promise<Answer<Result<Q>>> {
  try {
    return await callEngine((api) => (api[query] as (argument: Argument<Q>) => Promise<Answer<Result<Q>>>)(argument));
  } catch (error) {
    return { unavailable: describeFailure(error) };
  }
}

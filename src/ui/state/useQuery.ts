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

interface Received<T> {
  readonly query: Query;
  readonly generation: number;
  readonly json: string;
  readonly answer: Answer<T>;
  /** It came quickly, after another about the same steps: the user is browsing, and the next is cheap to fetch. */
  readonly looksAhead: boolean;
}

const QUICK_MS = 50;
/** Fetching ahead waits until the page has been drawn. */
const REST_MS = 100;

/**
 * Asks the worker, and again whenever the argument or the steps change. An undefined argument asks nothing. The answers
 * for `likelyNext` may be fetched ahead, so that a move to one of them is drawn in a single frame.
 */
export function useQuery<Q extends Query>(
  query: Q,
  argument: Argument<Q> | undefined,
  likelyNext: readonly Argument<Q>[] = [],
): Reply<Result<Q>> {
  const generation = useSession((session) => session.generation);
  const json = argument === undefined ? null : JSON.stringify(argument);
  const [reply, setReply] = useState<Received<Result<Q>>>();
  const isAsked = (received: Received<Result<Q>>): boolean =>
    received.query === query && received.generation === generation && received.json === json;
  const isAnswered = reply !== undefined && isAsked(reply);
  const ahead = useFetchedAhead(query, generation, isAnswered && reply.looksAhead ? likelyNext : []);
  const fetched = isAnswered ? undefined : ahead.find(isAsked);
  if (fetched) setReply(fetched);

  useEffect(() => {
    if (json === null || isAnswered) return undefined;
    let wanted = true;
    const asked = performance.now();
    void ask(query, JSON.parse(json) as Argument<Q>).then((answer) => {
      const isQuick = performance.now() - asked < QUICK_MS;
      if (wanted)
        setReply((last) => ({
          query,
          generation,
          json,
          answer,
          looksAhead: isQuick && last?.generation === generation,
        }));
    });
    return () => {
      wanted = false;
    };
  }, [query, json, generation, isAnswered]);

  return json === null ? { answer: undefined, pending: false } : { answer: reply?.answer, pending: !isAnswered };
}

/** The list is filled in place, since nothing is drawn anew when an answer comes. */
function useFetchedAhead<Q extends Query>(
  query: Q,
  generation: number,
  wanted: readonly Argument<Q>[],
): readonly Received<Result<Q>>[] {
  const [fetched] = useState<Received<Result<Q>>[]>([]);
  const wantedJson = JSON.stringify(wanted);
  useEffect(() => {
    const list = JSON.parse(wantedJson) as Argument<Q>[];
    if (list.length === 0) return undefined;
    const timer = setTimeout(() => {
      fetched.splice(0);
      for (const argument of list) {
        const json = JSON.stringify(argument);
        void ask(query, argument).then((answer) => fetched.push({ query, generation, json, answer, looksAhead: true }));
      }
    }, REST_MS);
    return () => clearTimeout(timer);
  }, [query, wantedJson, generation, fetched]);
  return fetched;
}

export async function ask<Q extends Query>(query: Q, argument: Argument<Q>): Promise<Answer<Result<Q>>> {
  try {
    return await callEngine((api) => (api[query] as (argument: Argument<Q>) => Promise<Answer<Result<Q>>>)(argument));
  } catch (error) {
    return { unavailable: describeFailure(error) };
  }
}

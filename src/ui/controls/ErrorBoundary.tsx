import { Component, type ReactNode } from 'react';
import { version } from '../../../package.json';
import { copyText } from '../state/notices.ts';
import { useSession } from '../state/session.ts';
import { Placeholder } from './Placeholder.tsx';

interface State {
  readonly error: Error | null;
}

/** A part of the page that throws takes down only itself, until there are new steps to show. */
export class ErrorBoundary extends Component<{ readonly children: ReactNode }, State> {
  override state: State = { error: null };

  static getDerivedStateFromError(error: Error): State {
    return { error };
  }

  private stopListening = (): void => {};

  override componentDidMount(): void {
    this.stopListening = useSession.subscribe((now, before) => {
      if (this.state.error && now.generation !== before.generation) this.setState({ error: null });
    });
  }

  override componentWillUnmount(): void {
    this.stopListening();
  }

  override render(): ReactNode {
    const { error } = this.state;
    if (!error) return this.props.children;
    const report = [`Reconverge ${version}`, String(error), error.stack, navigator.userAgent].join('\n');
    return (
      <Placeholder text={`This part of the page failed. Your source is safe. ${String(error)}`}>
        <button className="btn outlined" onClick={() => this.setState({ error: null })}>
          Try again
        </button>
        <button className="text-button" onClick={() => void copyText(report, 'Report copied.')}>
          Copy a report
        </button>
      </Placeholder>
    );
  }
}

import type { IYText } from '@jupyter/ydoc';
import type { DocumentRegistry } from '@jupyterlab/docregistry';
import { Throttler } from '@lumino/polling';
import { Signal } from '@lumino/signaling';
import type { TextEdit } from 'vscode-languageserver-protocol';

import type { Plan, Status } from '../../../protocol';
import { type Connection, uniqueId } from './connection';
import { uriOf } from './paths';
import type { Finding, Source } from './source';
import { type History, UndoStep } from './undo';

const SYNC_DELAY_MS = 50;

/** Keeps the server's copy of one open file equal to the editor's. */
export abstract class SyncedDocument<
  Model extends DocumentRegistry.IModel = DocumentRegistry.IModel
> {
  /** In the order of the file. Empty while the server does not have it. */
  sources: Source[] = [];
  /** What was checked. Unset until the server first answers. */
  status?: Status;
  plans: Plan[] = [];
  /** Sources came or went, and their findings with them. */
  readonly sourcesChanged = new Signal<SyncedDocument, void>(this);

  private opened?: { path: string; uri: string };
  private readonly throttler = new Throttler(() => this.sync(), {
    limit: SYNC_DELAY_MS,
    edge: 'trailing'
  });

  constructor(
    readonly context: DocumentRegistry.IContext<Model>,
    readonly connection: Connection
  ) {
    const schedule = () => void this.throttler.invoke();
    void context.ready.then(() => this.sync());
    context.model.contentChanged.connect(schedule, this);
    context.pathChanged.connect(schedule, this);
    connection.stateChanged.connect(() => this.sync(), this);
  }

  get isLinted(): boolean {
    return this.context.isReady && !this.context.isDisposed && this.isPython;
  }

  get uri(): string | undefined {
    return this.opened?.uri;
  }

  get findings(): Finding[] {
    return this.sources.flatMap(source =>
      source.diagnostics.map(diagnostic => ({ source, diagnostic }))
    );
  }

  /** Where a line is, in words. */
  abstract describe(source: Source, line: number): string;

  /** Words for a source that cannot be edited, such as "read-only code". */
  abstract obstacleToEditing(source: Source): string | undefined;

  /** Makes all the edits as one step of undo. */
  apply(edits: Map<Source, TextEdit[]>): UndoStep {
    const sources = [...edits.keys()];
    const histories = new Set(sources.flatMap(source => this.historyOf(source) ?? []));
    const step = new UndoStep(histories, () =>
      edits.forEach((each, source) => this.edit(source, each))
    );
    // A cell that is moved or deleted loses its own history.
    if (histories.size > 1) {
      for (const { model } of sources.filter(source => !source.isGarbledByEdits)) {
        model.sharedModel.disposed.connect(() => step.forget());
      }
    }
    return step;
  }

  /** Brings the server up to date. The result differs after any edit, in any cell. */
  syncedState(): string {
    this.sync();
    return this.sources.map(({ uri, version }) => `${uri} ${version}`).join('\n');
  }

  /** Sends whatever the server has not seen. */
  sync(): void {
    if (this.isLinted) {
      this.connection.start();
    }
    const isWanted = this.isLinted && this.connection.state === 'ready';
    const path = isWanted ? this.context.localPath : undefined;
    if (this.opened?.path !== path) {
      this.close();
    }
    if (this.opened) {
      this.sendChanges(this.opened.uri);
    } else if (path) {
      this.opened = { path, uri: this.newUri() };
      this.sendOpen(this.opened.uri);
    }
  }

  close(): void {
    if (this.opened) {
      this.sendClose(this.opened.uri);
      this.opened = this.status = undefined;
      this.plans = [];
      this.setSources([]);
    }
  }

  dispose(): void {
    this.close();
    Signal.clearData(this);
  }

  /** The fragment tells apart cells, and tabs that hold the same file with different text. */
  protected newUri(): string {
    return `${uriOf(this.context.localPath)}#${uniqueId()}`;
  }

  /** Edits the model, because a cell that is off screen has no editor. */
  protected edit(source: Source, edits: TextEdit[]): void {
    const { sharedModel } = source.model;
    sharedModel.transact(() => {
      for (const { from, to, newText } of source.splices(edits)) {
        sharedModel.updateSource(from, to, newText);
      }
    });
  }

  /** The history that records `edit`. */
  protected historyOf(source: Source): History | null {
    return (source.model.sharedModel as IYText).undoManager;
  }

  protected setSources(sources: Source[]): void {
    this.sources = sources;
    this.sourcesChanged.emit();
  }

  protected abstract get isPython(): boolean;
  protected abstract sendOpen(uri: string): void;
  protected abstract sendChanges(uri: string): void;
  protected abstract sendClose(uri: string): void;
}

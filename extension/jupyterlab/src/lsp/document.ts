import { PageConfig, URLExt } from '@jupyterlab/coreutils';
import type { DocumentRegistry } from '@jupyterlab/docregistry';
import { Throttler } from '@lumino/polling';
import { Signal } from '@lumino/signaling';
import type { TextEdit } from 'vscode-languageserver-protocol';

import { type Connection, uniqueId } from './connection';
import type { Finding, Source } from './source';

const SYNC_DELAY_MS = 50;

/** Keeps the server's copy of one open file equal to the editor's. */
export abstract class SyncedDocument<
  Model extends DocumentRegistry.IModel = DocumentRegistry.IModel
> {
  /** In the order of the file. Empty while the server does not have it. */
  sources: Source[] = [];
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
    void context.ready.then(schedule);
    context.model.contentChanged.connect(schedule, this);
    context.pathChanged.connect(schedule, this);
    connection.stateChanged.connect(() => this.sync(), this);
  }

  get isLinted(): boolean {
    return this.context.isReady && !this.context.isDisposed && this.isPython;
  }

  get isAnswered(): boolean {
    const code = this.sources.filter(source => source.isCode);
    return !code.length || code.some(source => source.diagnostics);
  }

  get findings(): Finding[] {
    return this.sources.flatMap(source =>
      (source.diagnostics ?? []).map(diagnostic => ({ source, diagnostic }))
    );
  }

  /** Where a line is, in words. */
  abstract describe(source: Source, line: number): string;

  /** Words for a source that cannot be edited, such as "read-only code". */
  abstract obstacleToEditing(source: Source): string | undefined;

  /** Edits the model, because a cell that is off screen has no editor. */
  edit(source: Source, edits: TextEdit[]): void {
    const { sharedModel } = source.model;
    sharedModel.transact(() => {
      for (const { from, to, newText } of source.splices(edits)) {
        sharedModel.updateSource(from, to, newText);
      }
    });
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
      this.opened = undefined;
      this.setSources([]);
    }
  }

  dispose(): void {
    this.close();
    Signal.clearData(this);
  }

  /** The fragment tells apart cells, and tabs that hold the same file with different text. */
  protected newUri(): string {
    const root = PageConfig.getOption('rootUri').replace(/\/$/, '');
    return `${root}/${URLExt.encodeParts(this.context.localPath)}#${uniqueId()}`;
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
